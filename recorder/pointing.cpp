#include "recorder/pointing.hpp"

#include <opencv2/imgproc.hpp>
#include <ranges>
#include "perception/vision/colour.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

/// What hovering brings about has begun, and what a click does at once has ended, within this time.
constexpr Duration prompt_time = 300ms;
constexpr Duration submenu_delay = 1200ms;

/// Whether the earlier frame shows the thing, and all around it, as the later one does but for hover.
bool can_stand_in(const Episode& episode, const Observation& earlier, const Observation& later, const Window& window,
                  const Match& match) {
    const Window* then = earlier.window(window.id);
    if (then == nullptr || then->box.size() != window.box.size() || then->title != window.title ||
        !earlier.covers(*then, match.box).empty()) {
        return false;
    }
    const View& view = later.view(window);
    const View& old_view = earlier.view(*then);
    // Hovering may join an arrow or a box to the label, or part them, so only what both marks hold is compared.
    const auto is_the_label = [&](const Mark& mark) {
        const Rect shared = mark.box & match.label;
        return 2 * shared.area() > std::max(mark.box.area(), match.label.area()) &&
               same_ink(old_view.ink(shared), view.ink(shared));
    };
    // An icon may be drawn quite otherwise under the pointer.
    const bool is_icon = !wordy(match.label) && !old_view.marks_in(grown(match.label, 3, 3)).empty();
    if (!match.label.empty() && !is_icon && !shows_mark(earlier, window.id, view, match.label) &&
        std::ranges::none_of(old_view.layout().marks, is_the_label)) {
        return false;
    }
    if (match.toggle && std::ranges::none_of(old_view.layout().toggles, [&](const Toggle& toggle) {
            return overlaps(toggle.box, match.toggle->box) && toggle.on == match.toggle->on;
        })) {
        return false;
    }
    return std::ranges::all_of(view.layout().marks, [&](const Mark& mark) {
        const bool matters = window.kind == WindowKind::dialog || gap(mark.box, match.box).y <= 3 * mark.box.height;
        return !matters || !wordy(mark.box) || overlaps(mark.box, match.box) || episode.moves(window.id, mark.box) ||
               same_ink(old_view.ink(mark.box), view.ink(mark.box));
    });
}

/// Whether all that differs is the light under the pointer, at either of its places, and that reveals nothing.
bool differs_by_hover(const Episode& episode, const Observation& earlier, const Observation& later,
                      const Window& window, Point point) {
    const Window* then = earlier.window(window.id);
    if (then == nullptr || then->box != window.box || then->title != window.title ||
        earlier.window_at(point + window.box.tl()) != then)
        return false;
    const View& view = later.view(window);
    const View& old_view = earlier.view(*then);
    const Point was = episode.timeline.pointer_at(earlier.at) - window.box.tl();
    const int line = view.line_height();
    const auto is_light = [&](const Rect& change) {
        const Rect around = grown(change, line, line);
        return caret_sized(change) || (view.is_one_line(change) && (around.contains(point) || around.contains(was)));
    };
    const auto has_ink = [&](const View& in) {
        return !in.figures_in(grown({point, Size(1, 1)}, 2 * line, 2 * line) & in.whole(), 2 * faintest_ink).empty();
    };
    const auto stayed = [&](const Mark& mark) {
        return !wordy(mark.box) || mark.box.height > 3 * line / 2 ||
               !old_view.marks_in(grown(mark.box, line, line / 2)).empty();
    };
    return std::ranges::all_of(differences(old_view.pixels(), view.pixels(), episode.live_in(window.id)), is_light) &&
           has_ink(old_view) == has_ink(view) && std::ranges::all_of(view.layout().marks, stayed);
}

SharedObservation last_uncovered(const Timeline& timeline, WindowId id, Instant since, Instant until) {
    for (const SharedObservation& frame : std::views::reverse(timeline.frames())) {
        if (frame->at <= since) break;
        if (frame->at >= until || !frame->views.contains(id)) continue;
        if (frame->covers(*frame->window(id), frame->views.at(id)->whole()).empty()) return frame;
    }
    return nullptr;
}

/// Whether all that has changed around the point is centred on it, as the outline of a brush is.
bool draws_a_cursor(const View& without, const View& with, Point point) {
    const auto surface = without.panel_around({point, Size(1, 1)});
    if (without.whole() != with.whole() || !surface || without.is_one_line(surface->box)) return false;
    const int reach = 8 * with.line_height();
    const Rect near = grown({point, Size(1, 1)}, reach, reach) & grown(surface->box, -3, -3);
    if (near.empty()) return false;
    cv::Mat same;
    cv::inRange(with.pixels()(near), without.pixels()(near), without.pixels()(near), same);
    const Rect drawn = cv::boundingRect(~same) + near.tl();
    return !drawn.empty() && drawn != near && cv::norm(centre(drawn) - point) <= 3 && without.marks_in(drawn).empty();
}

/// When the pointer was on what made the window show. On its way out of one menu it may cross the title of another,
/// and be where that opens before it has.
Instant time_of_cause(const Timeline& timeline, const Window& window, Instant shown) {
    if (is_titled(window) || !window.outer.contains(timeline.pointer_at(shown))) return shown;
    const Instant crossed = timeline.entered(window.outer, shown) - 1ms;
    const Observation& then = *timeline.before(crossed);
    const Window* under = then.window_at(timeline.pointer_at(crossed));
    return then.has_popup() && under != nullptr && is_titled(*under) ? crossed : shown;
}

/// When the mark, or for a pop-up the window, came to be as this frame shows it.
const SharedObservation& debut(const Episode& episode, const Observation& frame, const Window& window,
                               const Rect& mark) {
    return episode.timeline.first_of_run(frame, [&](const Observation& earlier) {
        return is_titled(window) ? shows_mark(earlier, window.id, frame.view(window), mark)
                                 : earlier.window(window.id) != nullptr;
    });
}

}  // namespace

std::optional<Pointing> pointing_at(const Episode& episode, Point point, Instant at, Instant since) {
    const Timeline& timeline = episode.timeline;
    const SharedObservation& pressed = timeline.before(at);
    const Window* window = pressed->window_at(point);
    if (window == nullptr || !window->ours || !window->box.contains(point)) return {};
    const Point inside = point - window->box.tl();
    const auto subject_in = [&](const Observation& frame) {
        return subject_at(*episode.sight(frame, window->id).tree, inside, !is_titled(*window));
    };
    Pointing pointing{at, pressed, window, episode.meant ? *episode.meant : subject_in(*pressed), inside};
    const Match match = pointing.subject.match;
    // A row lights up as soon as the pointer is level with its text.
    const bool is_surface = !pressed->view(*window).is_one_line(match.box) && match.label.empty();
    const Rect reach = is_surface           ? Rect()
                       : is_titled(*window) ? match.box
                                            : Rect(0, match.box.y, window->box.width, match.box.height);
    pointing.on_screen = grown(reach | Rect(inside, Size(1, 1)), 4, match.framed ? 4 : 8) + window->box.tl();

    // What changed under a resting pointer, such as a button that became enabled, is no hover.
    const Rect look = match.label.empty() ? Rect(inside, Size(1, 1)) : match.label;
    const Instant entered = timeline.entered(pointing.on_screen, at);
    const auto& settled = timeline.before(std::min(at, timeline.last_motion(at) + 2 * prompt_time))->views;
    if (episode.meant || entered <= since || !settled.contains(window->id) ||
        !equal_in(*settled.at(window->id), pressed->view(*window), look)) {
        return pointing;
    }
    const SharedObservation& clean = timeline.before(entered);
    if (!can_stand_in(episode, *clean, *pressed, *window, match)) {
        // Hover may upset how the marks are cut. Text under the pointer that is not what it was is no hover.
        const bool is_text = wordy(match.label) && match.label.height < 3 * pressed->view(*window).line_height() / 2;
        if (is_text || !differs_by_hover(episode, *clean, *pressed, *window, inside)) {
            const SharedObservation bare = last_uncovered(timeline, window->id, since, entered);
            if (!bare || pointing.subject.element ||
                !draws_a_cursor(*bare->views.at(window->id), pressed->view(*window), inside))
                return pointing;
            return Pointing{at, bare, bare->window(window->id), subject_in(*bare), inside, pointing.on_screen};
        }
        return Pointing{at, clean, clean->window(window->id), subject_in(*clean), inside, pointing.on_screen};
    }

    // A replay finds the pointer where the last step left it, so a frame from before it moved on matches best.
    const Point left_at = timeline.pointer_at(since);
    const SharedObservation& still =
        timeline.before(std::min(entered, timeline.left(grown({left_at, Size(1, 1)}, 3, 3), since)));
    const bool is_as_good =
        still->at > since && !pointing.on_screen.contains(left_at) &&
        can_stand_in(episode, *still, *pressed, *window, match) &&
        equal_in(*still->views.at(window->id), *clean->views.at(window->id), look) &&
        same_arrangement(*still->views.at(window->id), *clean->views.at(window->id), episode.live_in(window->id));
    pointing.frame = is_as_good ? still : clean;
    pointing.window = pointing.frame->window(window->id);
    const View& view = pointing.frame->view(*pointing.window);
    const Subject unhovered = subject_in(*pointing.frame);
    if (unhovered.element || (match.label.empty() && unhovered.match.label.empty())) {
        pointing.subject = unhovered;
    } else if (!match.label.empty()) {
        pointing.subject.element.reset();
        const auto shared = [&](const Mark& mark) { return (mark.box & match.label).area(); };
        const auto own = std::ranges::max_element(view.layout().marks, {}, shared);
        pointing.subject.match =
            match_around(view, own == view.layout().marks.end() || shared(*own) == 0 ? match.label : own->box);
    }
    return pointing;
}

std::optional<Pointing> hover_behind(const Episode& episode, const Pointing& revealed, const Rect& clicked,
                                     Instant since) {
    const Window& window = *revealed.window;
    const Rect& label = revealed.subject.match.label;
    if (is_titled(window) && label.empty()) return {};
    const Observation& first = *debut(episode, *revealed.frame, window, label);
    const Instant caused = time_of_cause(episode.timeline, window, first.at);
    const Point pointer = episode.timeline.pointer_at(caused);
    const Instant moved = episode.timeline.last_motion(caused);
    if (&first == episode.timeline.frames().front().get() || moved <= since || clicked.contains(pointer) ||
        first.at - moved > (is_titled(window) ? prompt_time : submenu_delay)) {
        return {};
    }
    const Observation& before = *episode.timeline.before(caused);
    const Window* under = before.window_at(pointer);
    if (under == nullptr || (is_titled(window) ? under->id != window.id : window.outer.contains(pointer))) return {};

    auto hovered = pointing_at(episode, pointer, caused, since);
    if (!hovered || hovered->subject.match.label.empty()) return {};
    const Rect from = hovered->subject.match.box + hovered->window->box.tl();
    const Rect to = is_titled(window) ? revealed.subject.match.box + window.box.tl() : window.box;
    const int reach = 4 * hovered->subject.match.label.height;
    const bool is_adjacent = gap(from, to).y <= (is_titled(window) ? 4 * reach : reach) &&
                             (gap(from, to).x <= reach || in_row(from, to) || !is_titled(*under));
    if (!is_adjacent || overlaps(hovered->subject.match.label + hovered->window->box.tl(), to)) return {};
    return hovered;
}

std::optional<Pointing> hover_that_switched_menus(const Episode& episode, const Pointing& pointing, Instant since) {
    const Timeline& timeline = episode.timeline;
    const Instant entered = timeline.entered(pointing.on_screen, pointing.at);
    const auto menus_in = [](const Observation& frame) {
        std::vector<Rect> boxes;
        for (const Window* window : frame.app_windows()) {
            if (!is_titled(*window)) boxes.push_back(window->box);
        }
        return boxes;
    };
    const std::vector<Rect> were_open = menus_in(*timeline.before(entered));
    const std::vector<Rect> are_open = menus_in(*timeline.before(pointing.at));
    if (!is_titled(*pointing.window) || entered <= since || were_open.empty() || are_open.empty() ||
        were_open.back() == are_open.back())
        return {};
    return pointing_at(episode, pointing.point + pointing.window->box.tl(), entered, entered);
}

bool came_of_gesture(const Episode& episode, const Observation& frame, const Window& window, const Rect& mark,
                     const Rect& clicked, Instant since) {
    if (episode.moves(window.id, mark)) return false;
    const Timeline& timeline = episode.timeline;
    const Instant appeared = debut(episode, frame, window, mark)->at;
    const Instant left = timeline.left(clicked, since);
    // Not every toolkit says that a tooltip is one, but only a menu has many lines.
    const bool is_menu = window.box.height > 6 * mark.height;
    if (!is_titled(window)) return appeared < (is_menu ? left : std::min(left, since + prompt_time));
    if (appeared < std::max(left, since + prompt_time) || appeared - timeline.last_motion(appeared) > prompt_time) {
        return true;
    }
    // It came while the pointer was travelling. A hint would have gone again as the pointer went on.
    const Point travel = timeline.pointer_at(frame.at) - timeline.pointer_at(appeared);
    return appeared - left > prompt_time && std::abs(travel.y) > 4 * mark.height;
}

}  // namespace stillclick
