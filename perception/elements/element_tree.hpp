#pragma once

#include <functional>

#include "perception/elements/element.hpp"
#include "perception/elements/view.hpp"

namespace stillclick {

/// The elements of one view of a window: those of the accessibility tree, and those that segmentation finds where that
/// has none. An element's parent is the smallest container around it, whichever source gave that.
class ElementTree {
public:
    /// The widgets must have been fitted() to the view.
    explicit ElementTree(SharedView view, std::vector<Widget> widgets = {});

    const View& view() const { return *view_; }
    const SharedView& shared_view() const { return view_; }
    const std::vector<Widget>& widgets() const { return widgets_; }
    const std::vector<Element>& elements() const { return elements_; }
    bool is_accessible() const { return !widgets_.empty(); }
    /// Whether a dialog is open within the window.
    bool has_dialog() const;

    /// The accessible element that a click at this point reaches. A label gives way to the control around it.
    const Element* at(Point point) const;
    /// The same for a label's middle or, where that is mere text, the check box or radio button just before it.
    const Element* control_of(const Rect& label) const;
    /// The accessible element that has a text or a name for this mark.
    const Element* owner_of(const Rect& mark) const;
    /// The innermost container of that kind around the box.
    const Element* around(const Rect& box, Container kind) const;
    const Element* parent_of(const Element& element) const;
    /// All containers around the box, innermost first.
    std::vector<const Element*> containers_around(const Rect& box) const;
    /// The elements that lie in the box, are not covered and are no containers.
    std::vector<const Element*> within(const Rect& box) const;

private:
    void nest();

    SharedView view_;
    std::vector<Widget> widgets_;
    std::vector<Element> elements_;
};

using SharedTree = std::shared_ptr<const ElementTree>;

}  // namespace stillclick
