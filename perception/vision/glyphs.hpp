#pragma once

#include <vector>

#include "base/image.hpp"

namespace stillclick {

/// Levels of coverage: what counts as ink at all, and what counts as the body of a stroke.
inline constexpr int faint_ink = 40;
inline constexpr int half_ink = 110;

/// The level of a pixel that an underline hid, and that may or may not be part of a descender.
inline constexpr int hidden_ink = 1;

/// The box around the coverage above a level.
Rect inked_box(const cv::Mat& coverage, int level);

/// The part within that box, sharing the pixels.
cv::Mat trimmed(const cv::Mat& coverage, int level);

/// The stretches of ink between blank columns, from left to right: glyphs, unless they touch.
std::vector<Rect> glyph_boxes(const cv::Mat& coverage, int level);

/// The boxes of the connected parts of a mask.
std::vector<Rect> connected_parts(const cv::Mat& mask, int connectivity);

/// How many pixels thick the strokes are.
double stroke_width(const cv::Mat& coverage);

/// Blanks the lines under mnemonics and links. An underscore, which has nothing above it, stays.
void erase_underlines(cv::Mat& coverage);

}  // namespace stillclick
