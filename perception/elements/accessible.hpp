#pragma once

#include "perception/elements/element.hpp"
#include "perception/elements/view.hpp"

namespace stillclick {

/// The widgets as elements, each with the ink that it shows. Text that is not painted is left out.
std::vector<Element> accessible_elements(const std::vector<Widget>& widgets, const View& view);

}  // namespace stillclick
