#pragma once

#include "perception/elements/observation.hpp"
#include "perception/elements/subject.hpp"

namespace stillclick {

/// One thing that an agent can choose.
struct Element {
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

/// What the window shows, in reading order: its widgets, and the fields, text and icons that no widget accounts for.
std::vector<Element> elements_in(const Observation& seen, const Window& window, const std::vector<Widget>& widgets,
                                 const MarkReader& read);

/// The element as the recorder describes it.
Subject subject_of(const Element& element, const View& view, const std::vector<Widget>& widgets, bool in_popup);

}  // namespace stillclick
