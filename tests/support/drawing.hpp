#pragma once

#include "schema/image.hpp"

namespace stillclick::testing {

/// Black text at the left of the box. `font` is as Pango spells it: `DejaVu Sans 15px`.
void draw_label(Image& image, const Rect& box, const std::string& text, const std::string& font);

/// An outline with the text in its middle.
void draw_button(Image& image, const Rect& box, const std::string& text, const std::string& font);

}  // namespace stillclick::testing
