#pragma once

#include "perception/elements/view.hpp"
#include "platform/widgets.hpp"

namespace stillclick {

/// The widgets with their boxes scaled and shifted until their labels lie on the view's marks; none if no such fit
/// exists. Toolkits misreport coordinates, so no tree is used before it has been through this.
std::vector<Widget> fitted(std::vector<Widget> widgets, const View& view);

/// The smallest widget that holds the middle of the box. A label gives way to the control around it.
const Widget* widget_at(const std::vector<Widget>& widgets, const Rect& box);

/// The widget at the label or, where that is mere text, the check box or radio button just before it.
const Widget* control_of(const std::vector<Widget>& widgets, const Rect& label);

/// The text that the tree claims for this mark: that of the widget around it, if the mark is all of its text and has
/// the proportions for it.
std::optional<std::string> claimed_text(const std::vector<Widget>& widgets, const View& view, const Rect& mark);

}  // namespace stillclick
