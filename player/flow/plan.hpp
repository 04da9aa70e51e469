#pragma once

#include "perception/guards/checks.hpp"
#include "player/flow/picture_cache.hpp"

namespace stillclick {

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
    std::optional<std::string> broken_value;  ///< a variable of its text whose value has a line break or a tab
};

/// Whether the step looks for something that it has no recorded picture of.
bool needs_reading(Step step);

class Planner {
public:
    Planner(PictureCache& cache, const Variables& variables) : cache_(cache), variables_(variables) {}

    Plan plan(const Step& step) const;
    std::vector<Probe> probes(const std::vector<Check>& checks, const Notes& notes) const;
    /// A target that has no region of its own is taken to have stood where its sample did.
    Query placed_by_sample(const Target& target, const Notes& notes) const;

private:
    Wanted wanted(const Label& label, const Notes& notes) const;
    Query query(const Target& target, const Notes& notes) const;
    Query recorded_query(const Target& target, const std::optional<Rect>& region, const Plan& plan) const;

    PictureCache& cache_;
    const Variables& variables_;
};

}  // namespace stillclick
