#pragma once

#include "perception/elements/element_tree.hpp"
#include "perception/elements/match.hpp"

namespace stillclick {

// The texts that could tell which record a button is for, although no other record is in sight. Likeliest first.

/// Those before it in its row, within that part of the window. None if a field stands there.
std::vector<Rect> texts_of_row(const Match& button, const Rect& within, const ElementTree& tree);

/// Those on the card that it is on. None if that is a form or a dialog, or no card.
std::vector<Rect> texts_of_card(const Match& button, const ElementTree& tree);

}  // namespace stillclick
