#pragma once

#include "perception/elements/observation.hpp"
#include "schema/result.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// A mark that a decision rested on.
struct Precondition {
    WindowId window;
    SharedView view;
    Rect box;
    std::optional<Label> label;  ///< what the script calls it
    std::string_view how = "shapes";
};

/// The guards' leave to send one input, given on one observation.
struct Approval {
    SharedObservation seen;
    const Window* window = nullptr;
    std::optional<Point> point;  ///< on the screen; absent for keys
    std::vector<Precondition> preconditions;
    std::vector<Rect> live;  ///< of that window

    void rest_on(const std::vector<Precondition>& more) {
        preconditions.insert(preconditions.end(), more.begin(), more.end());
    }
};

/// The revision guard: what has changed, between the approval and now, that the approval rested on.
std::optional<Failure> outdated(const Approval& approval, const Observation& now);

}  // namespace stillclick
