#pragma once

#include "perception/locator/labels.hpp"

namespace stillclick {

/// Whether the name stands in the text whole: `account-A` does not in `account-A2`, nor `ann` in `ann.lee`.
bool has_name(std::string_view text, std::string_view name);

/// The marks that are proven to hold the name whole.
std::vector<Sighting> find_name(const View& view, const std::string& name, const Recognizers& recognizers);

}  // namespace stillclick
