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
    bool belongs = false;        ///< what it is `near` picked it out without regard to how they stood
    bool by_name = false;        ///< others had its very pixels, and only the toolkit's name told them apart
};

/// A target with all that is known of how it looked.
struct Query {
    Target target;
    std::optional<Wanted> label;
    std::vector<Wanted> near;
    std::optional<Wanted> under;
    std::vector<Query> within;
    std::optional<Recorded> recorded;
    bool doubts_all = false;  ///< whatever only resembles its texts is in doubt too, as it must be to prove it absent
};

}  // namespace stillclick
