#pragma once

#include "perception/vision/colour.hpp"
#include "perception/vision/runs.hpp"

namespace stillclick {

/// A smooth surface that things are drawn on: a window's background, the face of a button, the inside of a field.
struct Paper {
    Rect box;  ///< inside any border
    Pixel fill = 0;
    bool rectangular = false;  ///< perhaps with round corners
};

struct Papers {
    std::vector<Paper> all;
    std::vector<Run> runs;  ///< where they show, in reading order
};

Papers find_papers(const Image& image);

}  // namespace stillclick
