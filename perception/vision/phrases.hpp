#pragma once

#include "perception/vision/pieces.hpp"

namespace stillclick {

/// Pieces that are read together.
struct Phrase : Piece {
    std::vector<Rect> glyphs;  ///< from left to right; pieces above one another are one glyph
};

/// Joins pieces into words and icons, and then words into phrases.
std::vector<Phrase> find_words(const Pieces& pieces);
std::vector<Phrase> join_words(const Image& image, std::vector<Phrase> words, const std::vector<Rect>& uprights);

}  // namespace stillclick
