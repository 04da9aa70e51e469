#pragma once

#include <deque>

#include "perception/elements/observation.hpp"
#include "platform/desktop.hpp"

namespace stillclick {

/// What has not changed for this long is at rest. It is longer than the pause between two frames of any animation.
inline constexpr Duration rest_time = 120ms;

/// Makes observations, and remembers what changed lately.
class Observer {
public:
    Observer(Screen& screen, const Clock& clock) : screen_(screen), clock_(clock) {}

    SharedObservation look();
    const SharedObservation& latest() const { return latest_; }

    /// Changes within these areas of the window no longer count as a new revision.
    void set_live_areas(WindowId window, std::vector<Rect> areas) { live_[window] = std::move(areas); }

    /// When the window appeared or anything but a caret or a live area last changed in this box of it.
    Instant last_change(WindowId window, const Rect& box) const;
    /// The same for all of the app.
    Instant last_change() const { return changes_.empty() ? Instant{} : changes_.back().at; }

    /// Whether the pointer was seen in this box of the screen within the last two seconds.
    bool was_pointed_at(const Rect& box) const;

private:
    struct Change {
        Instant at;
        WindowId window;
        Rect box;
    };

    void remember_uncovered(Observation& next, const Window& window) const;
    bool take_pixels(Observation& next, const Window& window);

    Screen& screen_;
    const Clock& clock_;
    SharedObservation latest_ = std::make_shared<Observation>();
    std::map<WindowId, std::vector<Rect>> live_;
    std::deque<Change> changes_;
    std::deque<std::pair<Instant, Point>> pointer_;  ///< its places, each with when it was last seen there
};

}  // namespace stillclick
