#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace stillclick {

/// Whether a part of a mark says this text, whole.
using Says = std::function<bool(const cv::Mat& part, const std::u32string& text)>;

/// Whether the mark holds the pieces of a pattern with wildcards, in order, the first at its start and the last at its
/// end. `reading` is a guess at its text, which only suggests where to cut it.
bool holds_pieces(const cv::Mat& coverage, const std::vector<std::u32string>& pieces, const std::u32string& reading,
                  const Says& says);

/// Whether the mark says the text in two parts that meet at a space, as a bold caption and its plain value do.
bool holds_in_two_parts(const cv::Mat& coverage, const std::u32string& text, const Says& says);

}  // namespace stillclick
