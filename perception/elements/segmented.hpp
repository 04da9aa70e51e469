#pragma once

#include "perception/elements/element.hpp"
#include "perception/elements/view.hpp"

namespace stillclick {

/// Adds what the pixels show and no element accounts for: fields, buttons, check boxes, text and icons, and the panels
/// that group them.
void add_segmented(std::vector<Element>& elements, const View& view);

/// The plain text to the left of the box or, failing that, just above it. Empty if there is none.
Rect caption_of(const Rect& box, const std::vector<Element>& elements, const View& view);

}  // namespace stillclick
