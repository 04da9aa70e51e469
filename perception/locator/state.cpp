#include "perception/locator/state.hpp"

#include <opencv2/imgproc.hpp>

namespace stillclick {
namespace {

/// Of the contrast that the text around a label has.
constexpr double least_ordinary_contrast = 0.6;
/// A toggle button that is pressed in, or a field that is locked, is shaded by more than this; a focused one by less.
constexpr int most_shading = 24;

bool is_grey(const Colour& colour) {
    return std::max({colour[0], colour[1], colour[2]}) - std::min({colour[0], colour[1], colour[2]}) < 32;
}

/// A thing without a label has only its fill to show its state by.
Ink colours_of(const Match& match, const View& view) {
    if (!match.label.empty()) return view.ink(match.label);
    const Colour fill = view.main_colour(match.box);
    return {.colour = fill, .paper = fill};
}

/// Whether the label is on a bar of colour in a list, as a selected row is.
bool is_on_selection(const Match& match, const View& view) {
    const auto bar = match.framed || match.label.empty() ? std::nullopt : view.panel_around(match.label);
    if (!bar || bar->box.height > 3 * match.label.height || bar->box.width < 2 * match.label.width) return false;
    return std::ranges::any_of(view.layout().marks, [&](const Mark& next) {
        return !overlaps(next.box, bar->box) && std::abs(next.box.x - match.label.x) <= 2 &&
               gap(next.box, bar->box).y < bar->box.height;
    });
}

std::optional<Objection> compare_colours(const Recorded& recorded, const Match& match, const View& view, bool hovered) {
    if (match.label.empty() != recorded.match.label.empty() || (match.label.empty() && recorded.match.toggle))
        return {};
    const Ink was = colours_of(recorded.match, *recorded.view);
    const Ink is = colours_of(match, view);
    if (colour_distance(was.colour, is.colour) <= 4 && colour_distance(was.paper, is.paper) <= 4) return {};

    const bool hover_differs = hovered != (recorded.pointer && is_hovered(recorded.match, *recorded.pointer));
    const bool one_theme = same_theme(*recorded.view, view);
    // Another theme may set its text on a paler face, but would not leave a disabled label pure white or black.
    const bool at_full_strength =
        !one_theme && (colour_distance(is.colour, Colour::all(255)) < 24 || colour_distance(is.colour, {}) < 24);
    // A widget may be greyed out and deaf although its tree calls it enabled. In one theme the pixels leave no doubt.
    if (!match.label.empty() && (one_theme || !match.widget) && !at_full_strength) {
        const double theme_gain = one_theme ? 1 : view.ordinary_contrast() / recorded.view->ordinary_contrast();
        // Text on a colour of its own does not follow the theme's contrast.
        const double expected = contrast(was) * (is_grey(is.paper) ? theme_gain : std::min(1.0, theme_gain));
        if (contrast(is) < least_recorded_contrast * expected) {
            return Objection{Reason::target_disabled, "it is greyed out", hover_differs};
        }
    }
    // A link within a text has a colour for each of its states, and that under the pointer tells nothing of the others.
    const bool was_hovered = recorded.pointer && is_hovered(recorded.match, *recorded.pointer);
    if (was_hovered && match.widget && (match.widget->role == Role::label || match.widget->role == Role::link))
        return {};
    // The colours of a row, a tab or a menu's entry are those of the selection.
    const Role role = match.widget ? match.widget->role : Role::area;
    const bool is_selectable = match.widget
                                   ? role == Role::item || role == Role::tab || role == Role::menu
                                   : is_on_selection(match, view) != is_on_selection(recorded.match, *recorded.view);
    if (is_selectable && colour_distance(was.paper, is.paper) > most_shading) return {};
    // Which of an icon's colours stands out depends on the theme, and the toolkit has named it.
    if (!one_theme && match.widget && !match.widget->name.empty() && !wordy(recorded.match.label) &&
        is_grey(was.paper) && is_grey(is.paper))
        return {};
    if (!same_signal(was, is)) return Objection{Reason::target_changed, "it has another colour", hover_differs};
    const bool has_own_fill = match.label.empty() || (match.framed && recorded.match.framed);
    if (one_theme && has_own_fill && colour_distance(was.paper, is.paper) > most_shading) {
        return Objection{Reason::target_changed, "it is shaded otherwise, as if pressed or locked", hover_differs};
    }
    return {};
}

/// A box or circle that did not stand out as one by itself, where a script says that there is one: before the label,
/// or as a faint start of its mark. It is on if its middle holds a sign or a colour.
std::optional<bool> faint_toggle(const Rect& label, const View& view) {
    const int side = label.height;
    const Colour paper = view.ink(label).paper;
    const auto figure_in = [&](const Rect& room) {
        cv::Mat plain;
        const cv::Scalar around(paper[0], paper[1], paper[2], 255);
        cv::inRange(view.pixels()(room), around - cv::Scalar::all(6), around + cv::Scalar::all(6), plain);
        return cv::boundingRect(~plain) + room.tl();
    };
    const auto panel = view.panel_around(label);
    const Rect within = panel ? panel->box : view.whole();
    const Rect start(label.x - 3, label.y - 2, side + 3, side + 4);
    const bool starts_with_it = contrast(view.ink(start & label)) < 0.7 * contrast(view.ink(label));
    const Rect room = (starts_with_it ? start : Rect(label.x - 2 * side, label.y - 3, 2 * side - 2, side + 6)) & within;
    const Rect figure = room.empty() ? Rect() : figure_in(room);
    if (figure.height < 8 || std::abs(figure.width - figure.height) > 2 || figure.height == room.height) return {};

    const Rect middle = grown(figure, -figure.width / 4, -figure.height / 4);
    const Colour face = view.main_colour(middle);
    double least = 0;
    double most = 0;
    cv::Mat green;
    cv::extractChannel(view.pixels()(middle), green, 1);
    cv::minMaxLoc(green, &least, &most);
    if (most - least > 90 || !is_grey(face)) return true;
    return most - least < 20 && colour_distance(face, paper) < 60 ? std::optional(false) : std::nullopt;
}

}  // namespace

bool is_dim(const Ink& ink, const View& view) {
    return is_grey(ink.colour) && is_grey(ink.paper) &&
           contrast(ink) < least_ordinary_contrast * view.ordinary_contrast();
}

std::optional<bool> is_checked(const Match& match, const View& view) {
    const bool can_be_ticked =
        match.widget && (match.widget->role == Role::checkbox || match.widget->role == Role::radio);
    if (can_be_ticked) return match.widget->checked;
    if (match.toggle) return match.toggle->on;
    // Not every menu says so of an entry that is ticked.
    if (match.widget &&
        (match.widget->role == Role::button || (match.widget->role == Role::menu && match.widget->checked)))
        return match.widget->checked;
    return match.label.empty() ? std::nullopt : faint_toggle(match.label, view);
}

bool has_other_fill(const Query& query, const Match& match, const View& view) {
    return query.recorded && match.label.empty() && query.target.role != Role::area &&
           colour_distance(query.recorded->view->main_colour(query.recorded->match.box), view.main_colour(match.box)) >
               4;
}

std::optional<Objection> object_to_state(const Query& query, const Match& match, const View& view, bool hovered) {
    if (match.widget && !match.widget->enabled && (!query.recorded || match.widget->role != Role::label))
        return Objection{Reason::target_disabled, "it is disabled"};
    if (query.target.checked && is_checked(match, view) != query.target.checked) {
        const auto checked = is_checked(match, view);
        // A tick may stand out only on the highlight that it was recorded on.
        const bool may_be_hover = !checked && !hovered && query.recorded && query.recorded->pointer &&
                                  is_hovered(query.recorded->match, *query.recorded->pointer);
        return Objection{Reason::target_changed,
                         !checked   ? "it has no box to tick"
                         : *checked ? "it is ticked"
                                    : "it is not ticked",
                         may_be_hover};
    }
    if (query.recorded) return compare_colours(*query.recorded, match, view, hovered);
    if (match.label.empty()) return {};

    const Ink ink = view.ink(match.label);
    if (query.label && !query.label->text && !query.label->looks.empty()) {
        const Ink& pictured = query.label->looks.front().ink;
        if (!same_signal(pictured, ink)) return Objection{Reason::target_changed, "it has another colour", hovered};
    }
    // A hint in an empty field is dim too, and is there to be clicked.

    const auto holds_it = [&](const Rect& field) {
        return field.height < 4 * match.label.height && encloses(field, match.label);
    };
    if (!match.widget && is_dim(ink, view) && (match.framed || std::ranges::none_of(fields_in(view), holds_it))) {
        return Objection{Reason::target_disabled, "it is greyed out"};
    }
    return {};
}

}  // namespace stillclick
