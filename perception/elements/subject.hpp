#pragma once

#include "perception/elements/thing.hpp"

namespace stillclick {

/// What a person pointed at.
struct Subject {
    Thing thing;
    std::optional<Role> role;    ///< set where the label alone does not say what is meant
    bool point_matters = false;  ///< as it does in text or on a canvas, and not on a button
};

Subject subject_at(const View& view, Point point, const std::vector<Widget>& widgets, bool in_popup);

/// The surface under the point, whatever else is there.
Subject surface_at(const View& view, Point point);

}  // namespace stillclick
