#include "player/guards/surroundings.hpp"

namespace stillclick {
namespace {

constexpr size_t most_neighbours = 6;

/// The place itself if no panel is around it. The ground of the whole view is none.
Rect outermost_panel(const View& view, const Rect& place) {
    Rect found = place;
    for (const Panel& panel : view.layout().panels) {
        const bool is_ground = encloses(grown(panel.box, 8, 8), view.whole());
        if (!is_ground && encloses(panel.box, place) && panel.box.area() > found.area()) found = panel.box;
    }
    return found;
}

/// Nearest first.
std::vector<Rect> landmarks(const Plan& plan, const Rect& place) {
    const View& view = *plan.screenshot;
    const Rect panel = outermost_panel(view, place);
    const Rect around = plan.step.in_popup || panel.height <= 2 * place.height ? view.whole() : panel;
    std::vector<Rect> marks = view.marks_in(around);
    std::erase_if(marks,
                  [&](const Rect& mark) { return overlaps(mark, place) || overlaps_any(plan.notes.live, mark); });
    if (plan.step.in_popup) return marks;

    const std::vector<Rect> fields = fields_in(view);
    std::erase_if(
        marks, [&](const Rect& mark) { return !wordy(mark) || mark.y >= place.br().y || overlaps_any(fields, mark); });
    if (marks.empty()) return marks;
    const Rect first = marks.front();
    std::ranges::sort(marks, {}, [&](const Rect& mark) { return cv::norm(gap(mark, place)); });
    // The top of a whole screen is a panel with a clock, and no window's title.
    const auto is_unimportant = [&](const Rect& mark) { return around == view.whole() || !in_row(mark, first); };
    const auto farther = marks.begin() + static_cast<ptrdiff_t>(std::min(marks.size(), most_neighbours));
    marks.erase(std::remove_if(farther, marks.end(), is_unimportant), marks.end());
    return marks;
}

/// Keys go to the caret or else, most likely, to what was clicked last.
Rect place_of_keys(const Plan& plan) {
    const auto& carets = plan.screenshot->layout().carets;
    return carets.size() == 1 ? carets[0] : Rect(plan.notes.pointer.value_or(Point()), Size(1, 1));
}

}  // namespace

bool is_on_new_panel(const Plan& plan, const View& view, const std::optional<Match>& match) {
    if (!match || match->how == "pixels" || !plan.screenshot || !plan.step.region) return false;
    if (plan.target->recorded && plan.target->recorded->match.framed && !match->framed) return true;
    constexpr int padding = 16;
    const double scale = std::max(1.0, 1.0 * view.line_height() / std::max(1, plan.screenshot->line_height()));
    const double recorded = scale * outermost_panel(*plan.screenshot, *plan.step.region).height;
    return outermost_panel(view, match->box).height > 2 * recorded + padding;
}

Surroundings compare_surroundings(const Plan& plan, const View& view, const std::optional<Match>& match) {
    if (!plan.screenshot) return {};
    const bool has_place = match && plan.step.region;
    const std::vector<Rect> marks = landmarks(plan, has_place ? *plan.step.region : place_of_keys(plan));
    if (marks.empty()) return {};
    std::vector<std::vector<Rect>> sightings;
    sightings.reserve(marks.size());
    for (const Rect& mark : marks) sightings.push_back(view.marks_like(plan.screenshot->ink(mark)));

    const auto fixes_the_rest = [&](const Rect& nearest) {
        const Point shift = nearest.tl() - marks[0].tl();
        if (has_place && !overlaps(*plan.step.region + shift, match->label.empty() ? match->box : match->label))
            return false;
        for (size_t index = 1; index < marks.size(); ++index) {
            const auto is_it = [&](const Rect& seen) { return same_place(seen, marks[index] + shift); };
            if (std::ranges::none_of(sightings[index], is_it)) return false;
        }
        return true;
    };
    return {marks.size(), std::ranges::any_of(sightings[0], fixes_the_rest)};
}

}  // namespace stillclick
