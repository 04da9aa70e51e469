#pragma once

#include "perception/locator/labels.hpp"

namespace stillclick {

/// Whether the name stands in the text whole: `account-A` does not in `account-A2`, nor `ann` in `ann.lee`.
bool has_name(std::string_view text, std::string_view name);

/// Whether the text gives the name as that of the signed-in account: after words such as `Signed in as` or, in a title,
/// as a part by itself. `Last edited by ann` does not, nor does `Ann Lee` give `Ann`.
bool is_account_in(std::string_view text, std::string_view name, bool is_title);

struct Mention {
    Sighting sighting;
    std::string text;
    /// It plainly is the signed-in account: it says so, or it stands alone along the window's top or bottom.
    bool is_plain = false;
};

/// The texts that are proven to hold the name whole.
std::vector<Mention> find_name(const View& view, const std::string& name, const Recognizers& recognizers);

}  // namespace stillclick
