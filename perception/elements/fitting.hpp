#pragma once

#include "perception/elements/view.hpp"
#include "platform/widgets.hpp"

namespace stillclick {

/// The widgets with their boxes scaled and shifted until their labels lie on the view's marks; none if no such fit
/// exists. Toolkits misreport coordinates, some only for a part of a window, so no tree is used before it has been
/// through this. A widget that is out of the view keeps its index, and has an empty box.
std::vector<Widget> fitted(std::vector<Widget> widgets, const View& view);

/// Whether the box holds a mark, and cuts through none.
bool holds_whole_marks(const Rect& box, const View& view);

}  // namespace stillclick
