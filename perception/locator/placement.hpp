#pragma once

#include "perception/locator/query.hpp"

namespace stillclick {

/// Whether what the recorded view shows is laid out otherwise now. Some text may have come, gone or changed, but most
/// has to be in its place, and none that is near the point may be in another.
bool has_moved(const View& recorded, const View& view, Point point, const std::vector<Rect>& live);

/// Whether the target's place, the rest of its line and what it is near have their recorded strokes, in a window that
/// is laid out as it was.
bool is_in_its_place(const Query& query, const View& view);

}  // namespace stillclick
