#pragma once

#include "recorder/episode.hpp"

namespace stillclick {

/// What the pointer was on at some moment, in the frame that shows it best.
struct Pointing {
    Instant at;
    SharedObservation frame;  ///< free of hover and press where there is such a frame
    const Window* window;     ///< in that frame
    Subject subject;
    Point point;  ///< in the window
    Rect on_screen;
};

/// Nothing if the point is in no window of the app. Frames from before `since` are not used.
std::optional<Pointing> pointing_at(const Episode& episode, Point point, Instant at, Instant since);

/// The thing that had to be hovered over for this one to appear, as a submenu's parent has. `clicked` is where the
/// last gesture, which ended at `since`, took place.
std::optional<Pointing> hover_behind(const Episode& episode, const Pointing& revealed, const Rect& clicked,
                                     Instant since);

/// While a menu is open, coming to another's title opens that one, and a click there may then close it. This is that
/// arrival, if the pointing is on such a title.
std::optional<Pointing> hover_that_switched_menus(const Episode& episode, const Pointing& pointing, Instant since);

/// Whether a mark that the frame shows came of a gesture at `clicked` that ended at `since`, and not of the pointer's
/// later travels, a tooltip's timer or an area that moves by itself.
bool came_of_gesture(const Episode& episode, const Observation& frame, const Window& window, const Rect& mark,
                     const Rect& clicked, Instant since);

}  // namespace stillclick
