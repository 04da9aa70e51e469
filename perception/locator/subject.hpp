#pragma once

#include "perception/elements/element_tree.hpp"
#include "perception/elements/match.hpp"

namespace stillclick {

/// What a person pointed at.
struct Subject {
    Match match;
    std::optional<Role> role;        ///< set where the label alone does not say what is meant
    bool point_matters = false;      ///< as it does in text or on a canvas, and not on a button
    std::optional<Element> element;  ///< where the toolkit tells of it
};

Subject subject_at(const ElementTree& tree, Point point, bool in_popup);

/// An icon with its name centred under it, as in a file manager.
std::optional<Subject> captioned_icon_at(const View& view, Point point);

/// The surface under the point, whatever else is there.
Subject surface_at(const View& view, Point point);

}  // namespace stillclick
