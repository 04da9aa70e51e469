#pragma once

#include <vector>

#include "base/pixels.hpp"

namespace stillclick {

/// An area, as boxes that are not empty.
using Region = std::vector<Rect>;

Region without(const Region& region, const Region& holes);
Region clipped(const Region& region, const Region& to);
Region shifted(Region region, Point by);
Rect extents(const Region& region);

/// Adds to a region that may grow past what was added, in order to stay a few boxes.
void add_roughly(Region& region, const Rect& box);

/// Tight boxes around what has changed, as `Window::changed` has them. All of `b` if its size is another.
Region changed_boxes(const Image& a, const Image& b);

}  // namespace stillclick
