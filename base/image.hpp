#pragma once

#include <cstdint>
#include <opencv2/core.hpp>
#include <string>
#include <string_view>

#include "base/geometry.hpp"

namespace stillclick {

/// Pixels as CV_8UC4: blue, green, red and a fourth byte that is always 255. Copies share the pixels, so an image
/// that has been handed on is never written to again.
using Image = cv::Mat;

inline Rect bounds(const Image& image) { return {0, 0, image.cols, image.rows}; }

/// A hash of the size and the pixels.
uint64_t pixel_hash(const Image& image);

/// The name by which a script refers to these pixels: 12 hexadecimal digits of their hash.
std::string picture_name(const Image& image);

std::string encode_png(const Image& image);

/// Throws UsageError for bytes that are no PNG or for a picture past the size limit.
Image decode_png(std::string_view bytes);

/// Throws as decode_png() does for a file that was cut short or altered, without the cost of decoding it.
void check_png(std::string_view bytes);

}  // namespace stillclick
