#pragma once

#include "perception/elements/match.hpp"
#include "perception/locator/labels.hpp"

namespace stillclick {

struct Belonging {
    std::vector<const Match*> sure;     ///< nearest first
    std::vector<const Match*> unclear;  ///< a person could not tell whether these are the caption's
};

/// Which of the candidates belong with the caption: the one that carries it, or those in its row, column or card that
/// no other caption has a better claim to.
Belonging belonging_with(const Rect& caption, const std::vector<const Match*>& candidates,
                         const Recognizers& recognizers);

}  // namespace stillclick
