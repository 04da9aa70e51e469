#pragma once

#include "layout_generator.hpp"
#include "perception/elements/element_tree.hpp"

namespace stillclick::testing {

using Renderer = std::function<SharedTree(const LayoutPlan&)>;

/// Looks for a caption's control in random layouts, by a written or a recorded target, and checks that no other is
/// taken and few are refused. LAYOUT_SEED and LAYOUT_CASES choose other cases than the first `usual_cases`.
void try_layouts(const Renderer& render, unsigned usual_cases);

}  // namespace stillclick::testing
