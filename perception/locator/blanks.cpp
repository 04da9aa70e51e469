#include "perception/locator/blanks.hpp"

namespace stillclick {
namespace {

bool about(double value, double expected, double tolerance) {
    return std::abs(value - expected) <= tolerance * expected + 2;
}

bool dominates(const Rect& box, const View& view) { return 3 * box.area() > view.whole().area(); }

/// The innermost panel that takes up much of the window, as an editor's text does, or else the window.
Rect dominant_panel(const View& view) {
    Rect found = view.whole();
    for (const Panel& panel : view.layout().panels) {
        if (dominates(panel.box, view) && panel.box.area() < found.area()) found = panel.box;
    }
    return found;
}

/// A surface is known by nothing but its size, so that must be the recorded one or a true scaling of it.
bool same_surface(const Rect& box, const Rect& region, double of_text) {
    if (same_place({region.tl(), box.size()}, region)) return true;
    const double scale = 1.0 * box.width / region.width;
    return about(box.height, scale * region.height, 0.02) && std::abs(scale / of_text - 1) < 0.2;
}

std::vector<Rect> as_recorded(const Query& query, const View& view) {
    const Recorded& recorded = *query.recorded;
    const Rect& region = recorded.region;
    const double scale = text_scale(*recorded.view, view);
    const bool is_field = query.target.role == Role::text;
    if (is_field && dominates(region, *recorded.view)) return {dominant_panel(view)};

    std::vector<Rect> found;
    if (is_field) {
        found = fields_in(view);
        std::erase_if(found, [&](const Rect& box) { return !about(box.height, scale * region.height, 0.6); });
        return found;
    }
    if (region == recorded.view->whole()) {
        if (same_surface(view.whole(), region, scale)) found.push_back(view.whole());
        return found;
    }
    for (const Panel& panel : view.layout().panels) {
        if (same_surface(panel.box, region, scale) && !overlaps_any(found, panel.box)) found.push_back(panel.box);
    }
    return found;
}

}  // namespace

std::vector<Match> unlabelled_matches(const Query& query, const View& view) {
    std::vector<Match> matches;
    const Role role = query.target.role.value_or(Role::area);
    if (role == Role::checkbox || role == Role::radio) {
        for (const Toggle& toggle : view.layout().toggles) matches.push_back({.box = toggle.box, .toggle = toggle});
    } else if (query.recorded) {
        for (const Rect& box : as_recorded(query, view)) matches.push_back({.box = box});
    } else if (role == Role::text || role == Role::combobox) {
        for (const Rect& box : fields_in(view)) matches.push_back({.box = box});
        if (matches.empty() && query.near.empty()) matches.push_back({.box = dominant_panel(view)});
    } else if (role == Role::button) {
        for (const Panel& panel : view.layout().panels) {
            const auto button = as_button(view, panel.box);
            if (button && std::ranges::find(matches, button->label, &Match::label) == matches.end()) {
                matches.push_back(*button);
            }
        }
    } else if (role == Role::area) {
        matches.push_back({.box = dominant_panel(view)});
    }
    return matches;
}

}  // namespace stillclick
