#pragma once

#include "player/flow/plan.hpp"
#include "player/flow/stage.hpp"
#include "player/guards/grounds.hpp"

namespace stillclick {

/// Where a check is looked for.
struct Scope {
    std::vector<const Window*> windows;
    /// For an effect: observations since the input. What each of them showed already does not count.
    std::vector<const Observation*> earlier;
    /// An effect is not looked for while nothing has changed where it was recorded.
    bool in_place = false;
};

struct CheckResult {
    bool holds = false;
    std::string seen;  ///< if it does not; in full only on the last round
    std::vector<NearMiss> misses;
    std::vector<Ground> grounds;
    Image difference;
};

CheckResult evaluate(const Probe& probe, const Scope& scope, Stage& stage, const Round& round);

/// The misses, with their boxes moved from the window to the screen.
std::vector<NearMiss> on_screen(std::vector<NearMiss> misses, const Window& window);

/// The marks by which the query found the thing.
std::vector<Ground> grounds_of(const Thing& thing, const Query& query, const Observation& seen, const Window& window);

/// A place where the pointer lights nothing up.
inline Point corner_of(const Window& window) { return window.box.tl() + Point(1, window.box.height - 2); }

/// Names the app's titled windows.
std::string list_windows(const Observation& seen);

}  // namespace stillclick
