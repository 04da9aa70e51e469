#pragma once

#include "perception/elements/element_tree.hpp"

namespace stillclick {

/// Whether a dialog is a form or a chooser rather than a message. What cannot be read in one is not worth checking.
bool is_crowded(const View& dialog);

/// The marks of a dialog that are its message: not its buttons, fields and lists.
std::vector<Rect> message_marks(const ElementTree& dialog);

/// The same for a dialog that is drawn within a window.
std::vector<Rect> message_marks(const ElementTree& tree, const Element& dialog);

/// Whether the mark is an entry of a list in such a form or chooser.
bool is_listed(const View& dialog, const Rect& mark);

/// A line that a dialog's message has gained, beside the lines that are known to be in the live one.
std::optional<Rect> added_line(const View& recorded, const SharedView& live, const std::vector<Rect>& known,
                               const std::function<const ElementTree&()>& tree);

}  // namespace stillclick
