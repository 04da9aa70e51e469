#pragma once

#include "perception/locator/labels.hpp"

namespace stillclick {

/// The places that could show the text although that is not proven: wrapped, beside an icon, cut off, or in a font that
/// reads badly. A text is known to be absent only where there is none of these.
std::vector<Rect> places_resembling(const Pattern& text, const Recognizers& recognizers);

}  // namespace stillclick
