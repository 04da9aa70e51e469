#pragma once

#include "perception/elements/match.hpp"
#include "perception/guards/round.hpp"

namespace stillclick {

/// Whether Enter and Tab would leave the field, not go into it.
bool is_one_line_field(const Match& field, const ElementTree& tree);

/// The field that keys would go to, if the toolkit or a caret tells.
std::optional<Match> focused_field(const ElementTree& tree);

/// Whether a click has given the field the focus. `before` is the window as it was clicked.
bool took_the_focus(const Match& field, const View& before, const Window& window, Sensors& sensors, const Round& round);

/// Whether `held` is the text, with no more than the punctuation of a mask, or the unit that `earlier` had too.
bool holds_text(const std::string& held, const std::string& text, const std::string& earlier);

/// What the field holds in place of the text that was typed over its own, or nothing if it holds that. Without a
/// toolkit's word, a field that has changed and cannot be read is taken to.
std::optional<std::string> other_text_in(const Match& field, const std::string& text, const View& before,
                                         const ElementTree& tree, Reader& reader);

}  // namespace stillclick
