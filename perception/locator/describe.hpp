#pragma once

#include "perception/locator/naming.hpp"
#include "perception/locator/query.hpp"
#include "perception/locator/subject.hpp"

namespace stillclick {

struct Description {
    Target target;
    Rect region;
    std::vector<Name> names;  ///< its label, what it is near and what it is under, as far as it has those
    NotedTarget noted;

    /// How the player would look for it, once it is attached to its recording.
    Query query() const;
    /// The same, attached to the view that it was described on.
    Query query(const SharedView& view, const std::vector<Rect>& live) const;
};

/// A view, with what else is known of it.
struct Sight {
    SharedView view;
    SharedTree tree;
    std::vector<Rect> live;
};

/// The shortest description that picks the subject out of the view, and would not pick a twin if it were gone. The
/// player's own search is what tests it. With `anchored` it gets a `near` even if it has no twin.
Description describe_subject(const Sight& sight, const Subject& subject, Point point, const Namer& namer,
                             bool anchored = false);

}  // namespace stillclick
