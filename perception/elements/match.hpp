#pragma once

#include "perception/elements/view.hpp"
#include "platform/widgets.hpp"

namespace stillclick {

/// A text or an icon that tells a target from its twins.
struct Anchor {
    Rect box;
    Label label;  ///< what the script calls it
};

/// Something in a window that could be a target.
struct Match {
    Rect box;    ///< all of it, as far as can be seen
    Rect label;  ///< its text or icon; empty if it has none
    std::optional<Toggle> toggle;
    bool framed = false;              ///< its label stands in the middle of a panel, as a button's does
    std::optional<Widget> widget;     ///< what the toolkit says of it
    std::string_view how = "shapes";  ///< the means by which its label was proven
    std::vector<Anchor> anchors;
};

/// The button, check box or plain text that this mark is the label of.
Match match_around(const View& view, const Rect& label);

/// The panel as a button, if its content stands in its middle.
std::optional<Match> as_button(const View& view, const Rect& panel);

/// The panels that look like fields to type in.
std::vector<Rect> fields_in(const View& view);

/// Whether the pointer may be lighting the thing up. A row or a menu's entry is wider than its text.
bool is_hovered(const Match& match, Point pointer);

/// The first of the marks that is words, or else the widest.
Rect first_words(const std::vector<Rect>& marks);

/// Whether the two stand on one line.
bool in_row(const Rect& a, const Rect& b);

/// Whether the mark is wide enough to be words rather than an icon or one glyph.
inline bool wordy(const Rect& mark) { return 2 * mark.width > 3 * mark.height && mark.height >= 5; }

}  // namespace stillclick
