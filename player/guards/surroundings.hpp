#pragma once

#include "player/flow/plan.hpp"

namespace stillclick {

/// The window guard where no frame is known: the text around a step's place has to stand as it did in its screenshot.
struct Surroundings {
    size_t marks = 0;  ///< how many were compared; none if the recording gives nothing to go by
    bool same = true;
};

/// For a step with a target, `thing` is what was found for it. All of a menu's entries count; of a screen, the top
/// line of the outermost panel around the place, and the nearest text beside and above it.
Surroundings compare_surroundings(const Plan& plan, const View& view, const std::optional<Match>& match);

/// Whether the thing lies on a panel much taller than any that it was recorded on, or is no longer a button. That may
/// be a window with no frame.
bool is_on_new_panel(const Plan& plan, const View& view, const std::optional<Match>& match);

}  // namespace stillclick
