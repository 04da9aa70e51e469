#pragma once

#include "perception/vision/phrases.hpp"

namespace stillclick {

/// Finds the text cursors among the words, and takes them out.
std::vector<Rect> take_carets(const Image& image, const std::vector<Paper>& papers, std::vector<Phrase>& words);

}  // namespace stillclick
