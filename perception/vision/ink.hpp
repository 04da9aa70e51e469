#pragma once

#include "perception/vision/layout.hpp"

namespace stillclick {

/// A mark, apart from the colours that it is drawn in. It keeps no reference to the image.
struct Ink {
    cv::Mat coverage;  ///< CV_8U, of the mark's size: 0 is paper, 255 is full ink
    Colour colour;
    Colour paper;
};

Ink ink_of(const Image& image, const Rect& box);

/// Whether the two are the same glyphs in the same font and size, in whatever colours. One other digit, accent, dot or
/// stroke makes it false. Takes microseconds.
bool same_ink(const Ink& a, const Ink& b);

/// Whether the two are one shape, at any scale and in any colours: an icon, or text that could not be read.
/// A mirror image, a rotation, or one other glyph is another shape.
bool same_shape(const Ink& recorded, const Ink& live);

/// Whether it is a row of one repeated bullet or asterisk, as a password field echoes.
bool is_masked(const Ink& ink);

/// How far the ink stands out from its paper, from 0 to 1. Disabling a widget about halves it.
double contrast(const Ink& ink);

/// Whether ink and paper carry the same signal colours. A change of theme or a hover does not alter them; red for
/// green, or a colour for grey, does.
bool same_signal(const Ink& recorded, const Ink& live);

}  // namespace stillclick
