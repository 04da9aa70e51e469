#pragma once

#include "base/image.hpp"

namespace stillclick::testing {

/// Black text, by the system's own renderer. `font` is as in `DejaVu Sans Bold 15px`.
void draw_text(Image& image, const Rect& box, const std::string& text, const std::string& font, bool centred);

/// Text at the left of the box.
void draw_label(Image& image, const Rect& box, const std::string& text, const std::string& font);

/// An outline with the text in its middle.
void draw_button(Image& image, const Rect& box, const std::string& text, const std::string& font);

}  // namespace stillclick::testing
