#pragma once

#include "perception/locator/query.hpp"
#include "player/checks/facts.hpp"
#include "player/flow/album.hpp"

namespace stillclick {

/// A check, ready to be looked for.
struct Probe {
    const Check* check;
    Query query;    ///< for Shows and Absent
    Pattern title;  ///< for WindowOpen and WindowClosed
    SharedView baseline;
    Fact fact;  ///< for a check that is not on the screen
};

/// A step with its variables bound and its pictures at hand.
struct Plan {
    const Step& step;
    std::optional<Pattern> window;
    SharedView screenshot;
    Notes notes;
    std::optional<Query> target;  ///< what the pointer goes to, or the field that keys are for
    std::optional<Query> drop;
    std::vector<Probe> context;
    std::vector<Probe> outcome;  ///< its `then`, or what it expects
    bool is_keys = false;
};

/// What the pointer goes to, or the field that keys are for, if the action names one.
Target* target_of(Action& action);

/// Whether the step looks for something that it has no recorded picture of.
bool needs_reading(Step step);

class Planner {
public:
    Planner(Album& album, const Variables& variables) : album_(album), variables_(variables) {}

    Plan plan(const Step& step) const;
    std::vector<Probe> probes(const std::vector<Check>& checks, const Notes& notes) const;
    /// A target that has no region of its own is taken to have stood where its sample did.
    Query placed_by_sample(const Target& target, const Notes& notes) const;

private:
    Wanted wanted(const Label& label, const Notes& notes) const;
    Query query(const Target& target, const Notes& notes) const;
    Query main_query(const Target& target, const Plan& plan) const;

    Album& album_;
    const Variables& variables_;
};

}  // namespace stillclick
