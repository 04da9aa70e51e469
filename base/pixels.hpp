#pragma once

#include <cstring>

#include "base/image.hpp"

namespace stillclick {

/// Of two images of one width.
inline bool equal_row(const Image& a, const Image& b, int y) {
    return std::memcmp(a.ptr(y), b.ptr(y), a.cols * a.elemSize()) == 0;
}

inline bool equal_pixels(const Image& a, const Image& b) {
    if (a.size() != b.size()) return false;
    for (int y = 0; y < a.rows; ++y) {
        if (!equal_row(a, b, y)) return false;
    }
    return true;
}

}  // namespace stillclick
