#pragma once

#include "recorder/account_finder.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// A step as it is known so far. Its checks are written out anew each time, since an area that they rest on may turn
/// out to move by itself.
struct Draft {
    /// A check, with the mark that it is about.
    struct Line {
        Check check;
        WindowId window = 0;
        std::optional<Sample> sample;
    };

    Step step;
    WindowId window = 0;
    Notes notes;
    std::vector<Line> context;
    std::vector<Line> effects;
    /// The texts among them may be a late answer to the step before, and are checked as a state after both.
    bool may_be_late = false;
    bool was_ignored = false;  ///< by the app, so that it is no step
};

/// Drops the checks that rest on an area that moves by itself, and notes those areas.
void allow_for_live_areas(std::vector<Draft>& drafts, const Episode& episode);

/// The header with the drafts as its steps. Their notes go to the collector.
Script compose(Script header, const std::vector<Draft>& drafts, const AccountFinder::Place* account,
               PictureCollector& pictures);

}  // namespace stillclick
