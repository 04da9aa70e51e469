#pragma once

#include "perception/locator/query.hpp"

namespace stillclick {

/// Whether the thing is in a part of the window that is dimmed, while a dialog within the window is not. One that was
/// recorded like that is not. The tree is asked for only if the pixels look so.
bool is_behind_backdrop(const Query& query, const Match& match, const View& view,
                        const std::function<const ElementTree&()>& tree);

}  // namespace stillclick
