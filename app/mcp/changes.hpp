#pragma once

#include <ctime>

#include "perception/elements/observation.hpp"
#include "perception/vision/reader.hpp"
#include "recorder/live_areas.hpp"

namespace stillclick {

struct RealChange {
    std::string what;
    WindowId window = 0;
    Rect box;
    bool may_be_tick = false;  ///< only figures or a small sign changed, as they would in a timer or a spinner
};

/// The text with `#` for each run of digits: what stays of a clock.
std::string without_figures(const std::string& text);

/// Tells what outdates a revision from what does not: a caret, a clock, a spinner, a tooltip, a fading scroll bar.
struct ChangeFinder {
    Reader& reader;
    AreasByWindow live;
    std::time_t then = 0;  ///< when the earlier observation was made
    /// The guards may have brought a window forward or moved the pointer, so the focus, colours and covers do not
    /// count.
    bool after_guards = false;

    std::optional<RealChange> between(const Observation& before, const Observation& now);
};

}  // namespace stillclick
