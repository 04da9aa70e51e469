#pragma once

#include "perception/guards/facts.hpp"
#include "perception/guards/preconditions.hpp"
#include "perception/guards/round.hpp"
#include "perception/locator/query.hpp"

namespace stillclick {

/// A check, ready to be looked for.
struct Probe {
    const Check* check;
    Query query;    ///< for Shows and Absent
    Pattern title;  ///< for WindowOpen and WindowClosed
    SharedView baseline;
    Fact fact;  ///< for a check that is not on the screen
};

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
    std::vector<Precondition> preconditions;
    Image difference;
};

CheckResult evaluate(const Probe& probe, const Scope& scope, Sensors& sensors, const Round& round);

/// The misses, with their boxes moved from the window to the screen.
std::vector<NearMiss> on_screen(std::vector<NearMiss> misses, const Window& window);

/// The marks by which the query found the thing.
std::vector<Precondition> preconditions_of(const Match& match, const Query& query, const Observation& seen,
                                           const Window& window);

/// A place where the pointer lights nothing up.
inline Point corner_of(const Window& window) { return window.box.tl() + Point(1, window.box.height - 2); }

/// Names the app's titled windows.
std::string list_windows(const Observation& seen);

}  // namespace stillclick
