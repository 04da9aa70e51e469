#pragma once

#include <future>

#include "perception/locator/describe.hpp"
#include "recorder/gestures.hpp"
#include "recorder/live_areas.hpp"
#include "recorder/timeline.hpp"
#include "recorder/tree_watcher.hpp"

namespace stillclick {

/// A gesture with all that was seen from the gesture before up to it. Without a gesture, it tells what has come of the
/// one before so far.
struct Episode {
    std::optional<Gesture> gesture;
    Instant effects_until;  ///< what happens later is not the doing of the gesture before
    Instant echo_until;     ///< nor of this one
    Timeline timeline;
    Trees trees;
    AreasByWindow live;
    std::shared_future<std::optional<std::string>> clipboard;  ///< valid if the gesture may have pasted
    std::time_t wall_time = 0;
    std::optional<Subject> meant;  ///< what the gesture begins on, where that is known better than from its point

    std::vector<Rect> live_in(WindowId window) const {
        const auto found = live.find(window);
        return found == live.end() ? std::vector<Rect>{} : found->second;
    }

    /// Whether the mark is in an area that moves by itself. A caret beside it does not make it so.
    bool moves(WindowId window, const Rect& mark) const {
        return std::ranges::any_of(live_in(window), [&](const Rect& area) {
            const bool is_caret = area.width <= 3 || (caret_sized(area) && area.height > mark.height);
            return !is_caret && overlaps(area, mark);
        });
    }

    Sight sight(const Observation& frame, WindowId window) const {
        const SharedView& view = frame.views.at(window);
        return {view, trees.tree(window, view), live_in(window)};
    }
};

/// Whether the frame has the window, showing at the mark what this view does, in whatever colours.
inline bool shows_mark(const Observation& frame, WindowId window, const View& view, const Rect& mark) {
    const auto then = frame.views.find(window);
    if (then == frame.views.end()) return false;
    return equal_in(*then->second, view, footprint(mark, view)) ||
           overlaps_any(then->second->marks_like(view.ink(mark)), mark);
}

}  // namespace stillclick
