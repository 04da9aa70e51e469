#pragma once

#include "layout_generator.hpp"
#include "perception/elements/element_tree.hpp"

namespace stillclick::testing {

/// The layout as plain outlines and text, with the tree that a toolkit would give for it.
SharedTree painted(const LayoutPlan& plan);

}  // namespace stillclick::testing
