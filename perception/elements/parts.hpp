#pragma once

#include "perception/elements/view.hpp"
#include "perception/vision/reader.hpp"

namespace stillclick {

// Where one phrase ends and the next begins depends on the font. These are the other ways to cut a line of marks.

/// The marks, and each joined with its neighbour on the line: wider spaces may break a phrase in two.
std::vector<Rect> with_joins(const std::vector<Rect>& marks, const View& view);

/// What stands before and after each space of the mark.
std::vector<std::pair<Rect, Rect>> cuts_of(const Rect& mark, const View& view);

/// The two sides of a gap that is plainly wider than the mark's spaces, if it has one: in a larger font, the fixed
/// distance between two labels no longer parts them.
/// Where the text is known to have a `close_neighbour`, a gap that is only a little wider will do.
std::vector<Rect> halves_of(const Rect& mark, const View& view, bool close_neighbour);

/// Each run of the mark's glyphs that has a space or the mark's end on both sides, and is no wider than `widest`.
std::vector<Rect> runs_of(const Rect& mark, const View& view, int widest);

/// The ink of the mark, without an icon at its start or end. In a menu or on a button, an icon may stand no further
/// from its text than one word from the next.
Ink text_ink(const Rect& mark, const View& view, Reader& reader);

}  // namespace stillclick
