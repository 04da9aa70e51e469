#include "perception/locator/aim.hpp"

namespace stillclick {
namespace {

/// The mark or toggle at the point, if any.
std::optional<Rect> occupant(const View& view, Point point) {
    for (const Mark& mark : view.layout().marks) {
        if (grown(mark.box, 1, 1).contains(point)) return mark.box;
    }
    for (const Toggle& toggle : view.layout().toggles) {
        if (toggle.box.contains(point)) return toggle.box;
    }
    return {};
}

/// The panel at the point, if it is one within the box and not the box's own.
bool on_inner_panel(const View& view, const Rect& box, Point point) {
    const auto panel = view.panel_around({point, Size(1, 1)});
    return panel && encloses(box, panel->box) && 2 * panel->box.area() < box.area();
}

Aim middle_of(const Query& query, const Thing& thing) {
    const bool means_the_box = query.target.role == Role::checkbox || query.target.role == Role::radio;
    if (thing.toggle && (means_the_box || thing.label.empty())) {
        return {centre(thing.toggle->box), grown(thing.toggle->box, -1, -1)};
    }
    const Rect& middle = thing.label.empty() ? thing.box : thing.label;
    return {centre(middle), thing.framed || thing.label.empty() ? grown(thing.box, -3, -3) : thing.label};
}

std::optional<Aim> by_label(const Recorded& recorded, const Thing& thing, const View& view, Aim aim) {
    const Point was = aim.point;
    aim.point = centre(thing.label) + (was - centre(recorded.thing.label)) * aim.scale;
    if (touches(recorded.thing.label, was)) {
        aim.point.y = std::clamp(aim.point.y, thing.label.y, thing.label.br().y);
        return aim;
    }
    // Beside the label: on its button, or further along its row.
    if (recorded.thing.framed) {
        if (!touches(thing.box, aim.point)) aim.point = centre(thing.label);
        return aim;
    }
    const auto panel = view.panel_around(thing.label);
    const Rect row = panel ? panel->box : view.whole();
    if (!row.contains(aim.point) || on_inner_panel(view, row, aim.point)) return {};
    if (const auto other = occupant(view, aim.point); other && *other != thing.label) return {};
    return aim;
}

std::optional<Aim> on_surface(const Query& query, const Thing& thing, const View& view, Aim aim) {
    const Recorded& recorded = *query.recorded;
    const Point was = aim.point;
    aim.point = thing.box.tl() + (was - recorded.thing.box.tl()) * aim.scale;
    if (query.target.role == Role::text) {
        const Rect inside = grown(thing.box, -2, -2);
        aim.point = {std::min(aim.point.x, inside.br().x - 1), std::min(aim.point.y, inside.br().y - 1)};
    } else if (thing.box == view.whole() && aim.scale == 1 && !same_arrangement(*recorded.view, view, recorded.live)) {
        // A surface without edges of its own may have moved along with the rest.
        const auto stands_still = [&](const Mark& mark) {
            return overlaps_any(recorded.live, mark.box) || occupant(view, centre(mark.box)) == mark.box;
        };
        if (!std::ranges::all_of(recorded.view->layout().marks, stands_still)) return {};
    }
    if (occupant(view, aim.point) && !occupant(*recorded.view, was)) return {};
    if (on_inner_panel(view, thing.box, aim.point) && !on_inner_panel(*recorded.view, recorded.thing.box, was))
        return {};
    return aim;
}

double scale_of(const Query& query, const Thing& thing, const View& view) {
    const Thing& was = query.recorded->thing;
    const bool labelled = !thing.label.empty() && !was.label.empty();
    const Rect& then = labelled ? was.label : was.box;
    const Rect& now = labelled ? thing.label : thing.box;
    if (same_place({then.tl(), now.size()}, then)) return 1;
    if (query.target.role == Role::text) return 1.0 * view.line_height() / query.recorded->view->line_height();
    return 1.0 * now.width / then.width;
}

}  // namespace

std::optional<Aim> aim_at(const Query& query, const Thing& thing, const View& view) {
    const std::optional<Point>& at = query.target.at;
    if (!query.recorded) {
        if (!at) return middle_of(query, thing);
        const bool pictured = query.label && !query.label->picture.empty() && !query.label->looks.empty();
        const Rect box =
            pictured ? bounds(query.label->picture) + (thing.label.tl() - query.label->looks[0].box.tl()) : thing.box;
        return touches(box, box.tl() + *at) ? std::optional(Aim{box.tl() + *at}) : std::nullopt;
    }
    const Recorded& recorded = *query.recorded;
    Aim aim = at ? Aim{recorded.region.tl() + *at} : middle_of(query, thing);
    aim.scale = scale_of(query, thing, view);
    if (!at) return aim;
    if (!touches(recorded.region, aim.point)) return {};
    if (thing.how == "pixels") return aim;
    return query.label ? by_label(recorded, thing, view, aim) : on_surface(query, thing, view, aim);
}

}  // namespace stillclick
