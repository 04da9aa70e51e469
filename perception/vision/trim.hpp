#pragma once

#include "perception/vision/pieces.hpp"

namespace stillclick {

/// Takes out the pieces that only decorate: the corners and short sides of borders, and dotted focus rings.
void remove_trim(const Image& image, const std::vector<Paper>& papers, Pieces& pieces);

}  // namespace stillclick
