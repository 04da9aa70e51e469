#pragma once

#include "perception/elements/element_tree.hpp"

namespace stillclick {

/// Whether the box stands under the heading: in its column, among its descendants in a tree, or in the section that it
/// is the title of.
bool is_under(const Rect& box, const Rect& heading, const ElementTree& tree);

/// The heading of the table's column that the box is in, if the toolkit names one.
const Element* column_heading_of(const Rect& box, const ElementTree& tree);

/// The card, group or pane that this text is in or, failing that, is the title over. Empty if there is none.
Rect section_of(const Rect& text, const ElementTree& tree);

}  // namespace stillclick
