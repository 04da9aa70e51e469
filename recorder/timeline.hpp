#pragma once

#include <deque>
#include <functional>

#include "perception/elements/observation.hpp"

namespace stillclick {

/// What the app showed and where the pointer was, since about the last step. A copy shares the pixels.
class Timeline {
public:
    /// Past a fixed amount of memory, the frames that were on the screen for the shortest time are dropped.
    void add(SharedObservation frame);
    void add_pointer(Instant at, Point to) { trail_.push_back({at, to}); }
    /// Keeps the frame and the pointer's place at that time, and all that is later.
    void forget_before(Instant time);
    void replace_frames(const std::function<SharedObservation(const SharedObservation&)>& with) {
        for (SharedObservation& frame : frames_) frame = with(frame);
    }

    const std::deque<SharedObservation>& frames() const { return frames_; }
    /// The last frame taken before that time, or else the first.
    const SharedObservation& before(Instant time) const;
    /// The earliest frame from which on, up to `last`, every frame passes the test.
    const SharedObservation& first_of_run(const Observation& last,
                                          const std::function<bool(const Observation&)>& test) const;

    Point pointer_at(Instant time) const;
    /// When the pointer last moved before that time.
    Instant last_motion(Instant time) const;
    /// When it came into the box that it is in at that time.
    Instant entered(const Rect& box, Instant time) const;
    /// When it first was outside the box after that time; Instant::max() if it never was.
    Instant left(const Rect& box, Instant time) const;

private:
    struct Place {
        Instant at;
        Point point;
    };

    std::deque<SharedObservation> frames_;
    std::deque<Place> trail_;
};

/// The last frame in which the app has this window, if there is one.
SharedObservation last_with(const Timeline& timeline, WindowId window, Instant until = Instant::max());

}  // namespace stillclick
