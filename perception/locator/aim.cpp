#include "perception/locator/aim.hpp"

#include "perception/locator/placement.hpp"
#include "perception/locator/subject.hpp"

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

Aim middle_of(const Query& query, const Match& match) {
    const bool means_the_box = query.target.role == Role::checkbox || query.target.role == Role::radio;
    if (match.toggle && (means_the_box || match.label.empty())) {
        return {centre(match.toggle->box), grown(match.toggle->box, -1, -1)};
    }
    const Rect& middle = match.label.empty() ? match.box : match.label;
    return {centre(middle), match.framed || match.label.empty() ? grown(match.box, -3, -3) : match.label};
}

std::optional<Aim> by_label(const Recorded& recorded, const Match& match, const View& view, Aim aim) {
    const Point was = aim.point;
    aim.point = centre(match.label) + (was - centre(recorded.match.label)) * aim.scale;
    if (touches(recorded.match.label, was)) {
        aim.point.y = std::clamp(aim.point.y, match.label.y, match.label.br().y);
        return aim;
    }
    // At another scale marks are cut otherwise, but the toolkit knows how far the thing reaches.
    if (aim.scale != 1 && match.widget && touches(recorded.match.box, was) && match.widget->box.contains(aim.point))
        return aim;
    const auto is_on_its_icon = [](const View& in, const Rect& label, Point point) {
        const auto icon = captioned_icon_at(in, point);
        return icon && overlaps(icon->match.label, label);
    };
    if (is_on_its_icon(*recorded.view, recorded.match.label, was) && is_on_its_icon(view, match.label, aim.point))
        return aim;
    // Beside the label: on its button, or further along its row.
    if (recorded.match.framed) {
        if (!touches(match.box, aim.point)) aim.point = centre(match.label);
        return aim;
    }
    const auto panel = view.panel_around(match.label);
    const Rect row = panel ? panel->box : view.whole();
    const auto is_taken = [](const View& in, const Rect& label, Point point) {
        const auto around = in.panel_around(label);
        const auto other = occupant(in, point);
        return (other && *other != label) || on_inner_panel(in, around ? around->box : in.whole(), point);
    };
    // An icon or an arrow that was there has to be there again. A selected label has a panel of its own.
    if (is_taken(*recorded.view, recorded.match.label, was)) {
        return occupant(view, aim.point) || on_inner_panel(view, view.whole(), aim.point) ? std::optional(aim)
                                                                                          : std::nullopt;
    }
    if (!row.contains(aim.point) || is_taken(view, match.label, aim.point)) return {};
    return aim;
}

std::optional<Aim> on_surface(const Query& query, const Match& match, const View& view, Aim aim) {
    const Recorded& recorded = *query.recorded;
    const Point was = aim.point;
    aim.point = match.box.tl() + (was - recorded.match.box.tl()) * aim.scale;
    if (query.target.role == Role::text) {
        // An arrow of a spin box stands beside its field.
        if (!recorded.match.box.contains(was))
            return Aim{match.box.br() + (was - recorded.match.box.br()) * aim.scale, {}, aim.scale};
        const Rect inside = grown(match.box, -2, -2);
        aim.point = {std::min(aim.point.x, inside.br().x - 1), std::min(aim.point.y, inside.br().y - 1)};
    } else if (match.box == view.whole() && aim.scale == 1 && !same_arrangement(*recorded.view, view, recorded.live)) {
        // A surface without edges of its own may have moved along with the rest.
        if (has_moved(*recorded.view, view, was, recorded.live)) return {};
    }
    if (occupant(view, aim.point) && !occupant(*recorded.view, was)) return {};
    if (on_inner_panel(view, match.box, aim.point) && !on_inner_panel(*recorded.view, recorded.match.box, was))
        return {};
    return aim;
}

double scale_of(const Query& query, const Match& match, const View& view) {
    const Match& was = query.recorded->match;
    const bool labelled = !match.label.empty() && !was.label.empty();
    const Rect& then = labelled ? was.label : was.box;
    const Rect& now = labelled ? match.label : match.box;
    if (same_place({then.tl(), now.size()}, then)) return 1;
    if (query.target.role == Role::text) return text_scale(*query.recorded->view, view);
    return 1.0 * now.width / then.width;
}

}  // namespace

std::optional<Aim> aim_at(const Query& query, const Match& match, const View& view) {
    const std::optional<Point>& at = query.target.at;
    if (!query.recorded) {
        if (!at) return middle_of(query, match);
        const bool pictured = query.label && !query.label->picture.empty() && !query.label->looks.empty();
        const Rect box =
            pictured ? bounds(query.label->picture) + (match.label.tl() - query.label->looks[0].box.tl()) : match.box;
        return touches(box, box.tl() + *at) ? std::optional(Aim{box.tl() + *at}) : std::nullopt;
    }
    const Recorded& recorded = *query.recorded;
    Aim aim = at ? Aim{recorded.region.tl() + *at} : middle_of(query, match);
    aim.scale = scale_of(query, match, view);
    if (!at) {
        // Any point in it should do, but the person's own is known to.
        const bool is_in_place = same_place(match.label.empty() ? match.box : match.label,
                                            match.label.empty() ? recorded.match.box : recorded.match.label);
        const bool is_free =
            recorded.point && occupant(view, *recorded.point) == occupant(*recorded.view, *recorded.point);
        if (is_in_place && is_free && recorded.view->whole() == view.whole()) aim.point = *recorded.point;
        return aim;
    }
    if (!touches(recorded.region, aim.point)) return {};
    if (match.how == "pixels" || same_content(*recorded.view, view, recorded.live)) return aim;
    return !match.label.empty() && !recorded.match.label.empty() ? by_label(recorded, match, view, aim)
                                                                 : on_surface(query, match, view, aim);
}

}  // namespace stillclick
