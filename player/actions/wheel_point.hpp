#pragma once

#include "perception/elements/element_tree.hpp"

namespace stillclick {

/// A point in the area where the wheel only scrolls: no control that it would change is there, or stands above or below
/// it to come there. The middle, if that will do.
std::optional<Point> wheel_point(const Rect& area, const ElementTree& tree);

}  // namespace stillclick
