#pragma once

#include <ctime>

#include "app/mcp/elements.hpp"

namespace stillclick {

/// The app as an agent was shown it. Nothing here but `clear` holds a secret.
struct Revision {
    uint64_t number = 0;
    SharedObservation clear;
    SharedObservation redacted;
    std::time_t wall_time = 0;
    std::vector<ListedElement> elements;  ///< an element's id is its place here, from 1
    std::optional<std::string> account;   ///< if the app shows it

    /// The part of the screen that a screenshot shows: all of the app's windows.
    Rect area() const;
    Rect on_screen(const ListedElement& element) const {
        return element.box + redacted->window(element.window)->box.tl();
    }
};

/// How a revision's area is scaled for the agent, who is given and gives all places in those pixels.
struct Framing {
    Framing(const Revision& revision, int longest_side);

    Rect to_screenshot(const Rect& box) const;
    Point to_screen(cv::Point2d point) const;

    Rect area;
    double scale = 1;
    Size size;
};

/// The app's windows with each element's outline and number.
Image numbered_screenshot(const Revision& revision, const Framing& framing);

}  // namespace stillclick
