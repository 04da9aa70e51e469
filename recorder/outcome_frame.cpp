#include "recorder/outcome_frame.hpp"

#include "perception/locator/novelty.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

/// An app that has no window left this long after a gesture was ended in some other way.
constexpr Duration closing_time = 2s;
/// A message stands at least this long, to be read, and has come by the other time.
constexpr Duration reading_time = 1s;
constexpr Duration latest_message = 5s;

size_t foreign_covers(const Observation& frame) {
    size_t count = 0;
    for (const Window* window : frame.app_windows()) {
        count += std::ranges::count(frame.covers(*window, bounds(window->pixels)), false, &Window::ours);
    }
    return count;
}

SharedObservation last_frame(const Timeline& timeline, const Observation& before, Instant ended, Instant until) {
    SharedObservation chosen;
    for (const SharedObservation& frame : timeline.frames()) {
        if (frame->at >= until || (frame->app_windows().empty() && frame->at > ended + closing_time)) continue;
        if (frame->at > ended && foreign_covers(*frame) <= foreign_covers(before)) chosen = frame;
    }
    return chosen ? chosen : timeline.before(std::min(until, ended + closing_time));
}

/// A time in which a message may have stood, after a gesture.
struct Stretch {
    Instant gesture;
    Instant from;
    Instant to;
};

/// Whether it stood just while the pointer rested somewhere else, as a hint in a status bar does.
bool may_be_hint(const Timeline& timeline, const Stretch& stretch, Instant gone) {
    const auto rests = [&](Instant from, Instant to) {
        return timeline.left(grown({timeline.pointer_at(from), Size(1, 1)}, 12, 12), from) >= to;
    };
    return !rests(stretch.gesture, stretch.from) && rests(stretch.from, stretch.to) && !rests(stretch.to, gone);
}

/// Whether the window has a text that was not there before, stood all through the stretch, and then went with
/// nothing new coming. A word of progress gives way to the result.
bool has_fading_text(const Episode& episode, WindowId window, const Observation& before, const Stretch& stretch,
                     const Observation& last) {
    const Observation& since = *episode.timeline.before(stretch.from);
    const Observation& shown = *episode.timeline.before(stretch.to);
    if (!since.views.contains(window) || !last.views.contains(window)) return false;
    const View& view = *shown.views.at(window);
    const View& last_view = *last.views.at(window);
    if (view.whole() != last_view.whole() ||
        std::ranges::all_of(differences(view.pixels(), last_view.pixels(), episode.live_in(window)), caret_sized))
        return false;
    const auto is_news_in = [&](const View& in, const Rect& mark) {
        return wordy(mark) && !episode.moves(window, mark) && is_new(in.ink(mark), in, before, window);
    };
    const auto is_message = [&](const Rect& mark) {
        const auto lacks_it = [&](const Observation& frame) { return !shows_mark(frame, window, view, mark); };
        return equal_in(*since.views.at(window), view, mark) && is_news_in(view, mark) &&
               !last.may_be_cut(*last.window(window), mark) &&
               !may_be_hint(episode.timeline, stretch, episode.timeline.first_of_run(last, lacks_it)->at);
    };
    const auto is_result = [&](const Rect& mark) {
        return is_news_in(last_view, mark) && !shown.may_be_cut(*shown.window(window), mark);
    };
    return std::ranges::any_of(new_marks(view, last, window), is_message) &&
           std::ranges::none_of(new_marks(last_view, shown, window), is_result);
}

bool has_the_same_titles(const Observation& a, const Observation& b) {
    const auto titles_in = [](const Observation& frame) {
        std::vector<std::string> titles;
        for (const Window* window : frame.app_windows()) {
            if (window->kind != WindowKind::tooltip) titles.push_back(window->title);
        }
        return titles;
    };
    return titles_in(a) == titles_in(b);
}

}  // namespace

SharedObservation outcome_frame(const Episode& episode, const Observation& before, Instant ended, Instant until) {
    const Timeline& timeline = episode.timeline;
    SharedObservation last = last_frame(timeline, before, ended, until);
    for (Instant at = ended + reading_time / 2; at < ended + latest_message; at += reading_time / 2) {
        const SharedObservation& shown = timeline.before(at + reading_time);
        if (shown->at >= last->at) break;
        const auto has_message = [&](const Window* window) {
            return is_titled(*window) &&
                   has_fading_text(episode, window->id, before, {ended, at, at + reading_time}, *last);
        };
        if (has_the_same_titles(*shown, *last) && std::ranges::any_of(shown->app_windows(), has_message)) return shown;
    }
    return last;
}

}  // namespace stillclick
