#pragma once

#include <functional>
#include <optional>

#include "perception/vision/layout.hpp"

namespace stillclick {

/// A taller title bar holds buttons of the app's own.
inline constexpr int tallest_plain_bar = 36;

/// The frame of a window, in a picture of a screen.
struct WindowFrame {
    Rect outer;
    Rect bar;    ///< its title bar
    Rect inner;  ///< its content. A tall bar is part of that.
};

/// The rectangles that have a title bar in or just above these rows, from the top of the screen down. A bar is known by
/// the cross that closes its window or, as tiling window managers draw it, by its outline and a border in its colour.
/// One whose top edge is partly hidden is not found.
std::vector<WindowFrame> find_frames(const Image& screen, const cv::Range& rows);

/// The rectangles of about a window's size or more, with a title bar or without.
std::vector<Rect> find_boxes(const Image& screen);

/// How much of the box's outline the screen shows, from 0 to 1, of the points that count. Nothing if none does.
std::optional<double> outline_shown(const Image& screen, const Rect& box, const std::function<bool(Point)>& counts);

}  // namespace stillclick
