#pragma once

#include <string>

#include "perception/vision/ink.hpp"
#include "perception/vision/language.hpp"

namespace stillclick {

/// Whether the mark could be this text in some font, by its width and height alone.
bool has_proportions_of(const cv::Mat& coverage, std::u32string_view text);

/// About how wide the text is, in ems.
double rough_width(std::u32string_view text);

/// Whether the glyphs are as many, as tall and as dotted as the characters, and the spaces in the same places. These
/// are the things that OCR overlooks.
bool has_anatomy_of(const cv::Mat& coverage, std::u32string_view text);

/// Whether the two are in one font and size, by the glyphs that they share, and yet one glyph is another.
bool one_hand_other_glyph(const Ink& recorded, const Ink& live);

}  // namespace stillclick
