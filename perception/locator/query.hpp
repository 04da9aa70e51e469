#pragma once

#include "perception/elements/match.hpp"
#include "perception/locator/labels.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// A target as it stood in the step's screenshot.
struct Recorded {
    SharedView view;
    Rect region;
    std::vector<Rect> live;
    std::optional<Point> pointer;
    Match match;
    size_t twins = 1;            ///< how many things fitted the description there, before `nth` chose one
    std::optional<Point> point;  ///< where the person acted
    bool needs_tree = false;     ///< its shapes do not pick it out
};

/// A target with all that is known of how it looked.
struct Query {
    Target target;
    std::optional<Wanted> label;
    std::vector<Wanted> near;
    std::optional<Recorded> recorded;
};

}  // namespace stillclick
