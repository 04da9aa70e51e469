#pragma once

#include <vector>

#include "base/pixels.hpp"

namespace stillclick {

/// Boxes around the places, outside the masks, where two images of one size differ; near ones are joined.
std::vector<Rect> differences(const Image& a, const Image& b, const std::vector<Rect>& masks = {});

/// Whether both images have the same strokes in this line of text, whatever colours each part of it is in. Selecting or
/// highlighting a word leaves them, and so does a caret.
bool same_strokes(const Image& a, const Image& b, const Rect& line);

/// `live`, faded, with the pixels that differ from `baseline` in red. The two may differ in size.
Image draw_difference(const Image& baseline, const Image& live, const std::vector<Rect>& masks);

/// Every place where the image holds exactly the pixels of the patch.
std::vector<Rect> find_exact(const Image& image, const Image& patch);

}  // namespace stillclick
