#pragma once

#include "perception/vision/ink.hpp"

namespace stillclick {

struct TitlePhrase {
    Rect box;
    Ink ink;  ///< without the bar's gradient, and without a shadow
};

/// The title in a picture of a title bar, in reading order.
std::vector<TitlePhrase> title_phrases(const Image& bar);

}  // namespace stillclick
