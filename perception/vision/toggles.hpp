#pragma once

#include "perception/vision/pieces.hpp"

namespace stillclick {

/// The indicators of check boxes, radio buttons and switches among the papers and the pieces.
std::vector<Toggle> find_toggles(const Image& image, const std::vector<Paper>& papers,
                                 const std::vector<Piece>& pieces);

}  // namespace stillclick
