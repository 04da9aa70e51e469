#pragma once

#include <vector>

#include "schema/image.hpp"

namespace stillclick {

/// An area, as boxes that are not empty.
using Region = std::vector<Rect>;

Region without(const Region& region, const Region& holes);
Region clipped(const Region& region, const Region& to);
Region shifted(Region region, Point by);
Rect extents(const Region& region);

/// Adds to a region that may grow past what was added, in order to stay a few boxes.
void add_roughly(Region& region, const Rect& box);

bool same_pixels(const Image& a, const Image& b);

/// Tight boxes around the places where two images of one size differ.
Region differences(const Image& a, const Image& b);

}  // namespace stillclick
