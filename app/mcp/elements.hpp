#pragma once

#include "perception/elements/observation.hpp"
#include "perception/locator/subject.hpp"

namespace stillclick {

/// One thing that an agent can choose.
struct ListedElement {
    WindowId window = 0;
    Role role = Role::label;
    Rect box;          ///< this and the next are in the window
    Rect label;        ///< the mark that shows its text or, for a field, its caption; empty if there is none
    std::string text;  ///< a best reading
    std::optional<std::string> value;  ///< what a field holds
    bool enabled = true;
    bool focused = false;
    bool masked = false;
    bool checked = false;
    bool is_one_line = true;

    bool is_field() const { return role == Role::text; }
    /// Where a click on it goes, in the window.
    Point point() const { return centre(is_field() || role == Role::slider || label.empty() ? box : label); }
};

using MarkReader = std::function<std::string(const Rect& mark)>;

/// The elements of the window's tree that can be chosen, in reading order.
std::vector<ListedElement> elements_in(const Observation& seen, const Window& window, const ElementTree& tree,
                                       const MarkReader& read);

/// The element as the recorder describes it.
Subject subject_of(const ListedElement& element, const ElementTree& tree, bool in_popup);

}  // namespace stillclick
