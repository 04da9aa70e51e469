#pragma once

#include "perception/locator/query.hpp"

namespace stillclick {

/// The things in the view that could be a target without a label: a field, a bare check box, a canvas.
std::vector<Match> unlabelled_matches(const Query& query, const View& view);

}  // namespace stillclick
