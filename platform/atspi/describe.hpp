#pragma once

#include "platform/atspi/fit.hpp"
#include "platform/atspi/tree.hpp"
#include "platform/widgets.hpp"

namespace stillclick::atspi {

/// The widgets among the descendants of a window, or of a node that opens a pop-up.
std::vector<Widget> describe(const Program& program, const Node& root, const Fit& fit, Size window);

/// What a widget's handle stands for.
dbus::Object object_of(const Widget& widget);

}  // namespace stillclick::atspi
