#pragma once

#include "vision/pieces.hpp"

namespace stillclick {

/// Takes out the pieces that only decorate: the corners and short sides of borders, separators and dotted focus rings.
void remove_trim(const Image& image, const std::vector<Paper>& papers, std::vector<Piece>& pieces);

}  // namespace stillclick
