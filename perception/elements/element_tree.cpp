#include "perception/elements/element_tree.hpp"

#include <algorithm>

#include "perception/elements/accessible.hpp"
#include "perception/elements/match.hpp"
#include "perception/elements/segmented.hpp"

namespace stillclick {
namespace {

/// Toolkits round, and count a border in or out.
bool lies_in(const Rect& box, const Rect& outer) { return encloses(grown(outer, 2, 2), box); }

/// The element with the least rank among those that pass the test. Of equals, the later is drawn on top.
const Element* best_of(const std::vector<Element>& elements, const auto& test, const auto& rank) {
    const Element* best = nullptr;
    for (const Element& element : elements) {
        if (!element.covered && test(element) && (best == nullptr || rank(element) <= rank(*best))) best = &element;
    }
    return best;
}

int area_of(const Element& element) { return element.box.area(); }

}  // namespace

ElementTree::ElementTree(SharedView view, std::vector<Widget> widgets)
    : view_(std::move(view)), widgets_(std::move(widgets)), elements_(accessible_elements(widgets_, *view_)) {
    add_segmented(elements_, *view_);
    nest();
}

void ElementTree::nest() {
    std::vector<int> containers;
    for (int index = 0; index < std::ssize(elements_); ++index) {
        if (elements_[index].is_container()) containers.push_back(index);
    }
    // Of two with one box, the later is the inner one.
    const auto rank = [&](int index) { return std::pair(area_of(elements_[index]), -index); };
    std::ranges::sort(containers, {}, rank);
    for (int index = 0; index < std::ssize(elements_); ++index) {
        Element& element = elements_[index];
        const auto parent = std::ranges::find_if(containers, [&](int other) {
            return lies_in(element.box, elements_[other].box) && elements_[other].covered == element.covered &&
                   (!element.is_container() || rank(other) > rank(index));
        });
        element.parent = parent == containers.end() ? -1 : *parent;
        if (element.parent >= 0) elements_[element.parent].children.push_back(index);
    }
}

bool ElementTree::has_dialog() const {
    return std::ranges::count(elements_, Container::dialog, &Element::container) > 0;
}

const Element* ElementTree::at(Point point) const {
    return best_of(
        elements_,
        [&](const Element& each) { return each.accessible && !each.is_container() && each.box.contains(point); },
        [](const Element& each) {
            return std::tuple(each.role == Role::area, each.role == Role::label, area_of(each));
        });
}

const Element* ElementTree::control_of(const Rect& label) const {
    const Element* own = at(centre(label));
    if (own != nullptr && own->role != Role::label && own->role != Role::area) return own;
    const auto is_its_box = [&](const Element& each) {
        return each.accessible && (each.role == Role::checkbox || each.role == Role::radio) &&
               in_row(each.box, label) && each.box.x < label.x && 2 * gap(each.box, label).x <= 3 * label.height &&
               each.box.width < 3 * label.height;
    };
    const Element* ticked = best_of(elements_, is_its_box, area_of);
    return ticked != nullptr ? ticked : own;
}

const Element* ElementTree::owner_of(const Rect& mark) const {
    const auto owns_it = [&](const Element& each) {
        return each.accessible && !each.text().empty() && 2 * (each.label & mark).area() > mark.area();
    };
    return best_of(elements_, owns_it, area_of);
}

const Element* ElementTree::around(const Rect& box, Container kind) const {
    return best_of(
        elements_, [&](const Element& each) { return each.container == kind && lies_in(box, each.box); }, area_of);
}

std::vector<const Element*> ElementTree::containers_around(const Rect& box) const {
    std::vector<const Element*> found;
    for (const Element& element : elements_) {
        if (element.is_container() && !element.covered && lies_in(box, element.box)) found.push_back(&element);
    }
    // Of two with one box, a row or a list says more than a group.
    std::ranges::stable_sort(
        found, {}, [](const Element* each) { return std::pair(area_of(*each), each->container == Container::group); });
    return found;
}

const Element* ElementTree::parent_of(const Element& element) const {
    return element.parent < 0 ? nullptr : &elements_[element.parent];
}

std::vector<const Element*> ElementTree::within(const Rect& box) const {
    std::vector<const Element*> found;
    for (const Element& element : elements_) {
        if (!element.covered && !element.is_container() && lies_in(element.box, box)) found.push_back(&element);
    }
    return found;
}

}  // namespace stillclick
