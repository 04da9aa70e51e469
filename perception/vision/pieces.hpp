#pragma once

#include "perception/vision/papers.hpp"

namespace stillclick {

/// Connected ink on one paper: a glyph, a dot, a few glyphs that touch.
struct Piece {
    Rect box;
    int paper = -1;
    int area = 0;
    int strength = 0;  ///< its greatest distance from the paper's colour
};

struct Pieces {
    std::vector<Piece> all;
    std::vector<Rect> uprights;  ///< vertical rules, which no phrase crosses
};

/// The ink on each paper, without long straight lines.
Pieces find_pieces(const Image& image, const Papers& papers);

/// The box around the ink in an area; empty if there is none.
Rect inked_part(const Image& image, const Rect& area, Pixel paper);

/// The colour of the paper beside a box, which on a gradient is not the same everywhere.
Pixel paper_around(const Image& image, const Rect& box);

}  // namespace stillclick
