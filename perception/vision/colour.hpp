#pragma once

#include <algorithm>
#include <cstdlib>

#include "perception/vision/layout.hpp"

namespace stillclick {

/// One pixel of an image, to be compared whole.
using Pixel = uint32_t;

/// Neighbours that differ by no more than this are one surface, such as the gradient on a button.
inline constexpr int smooth_step = 3;

/// A pixel that differs from its paper by more than this is ink.
inline constexpr int faintest_ink = 24;

inline Pixel pixel_at(const Image& image, int x, int y) { return image.ptr<Pixel>(y)[x]; }

inline Colour colour_of(Pixel pixel) { return {uchar(pixel), uchar(pixel >> 8), uchar(pixel >> 16)}; }

/// The largest difference in any channel.
inline int distance(Pixel a, Pixel b) {
    const auto channel = [&](int shift) { return std::abs(int(a >> shift & 255) - int(b >> shift & 255)); };
    return std::max(channel(0), std::max(channel(8), channel(16)));
}

inline bool smooth(Pixel a, Pixel b) { return a == b || distance(a, b) <= smooth_step; }

/// How far a colour is from grey.
inline int chroma(const Colour& colour) {
    return std::max({colour[0], colour[1], colour[2]}) - std::min({colour[0], colour[1], colour[2]});
}

}  // namespace stillclick
