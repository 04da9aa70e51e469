#pragma once

#include "platform/scene.hpp"

namespace stillclick::atspi {

/// How a toolkit's units map onto the pixels of one window.
struct Fit {
    double scale = 1;
    cv::Point2d offset;
    double error = 1;  ///< from 0, if the reported extent then is the window, to 1, if no edge or length agrees

    Rect apply(const cv::Rect2d& extent) const {
        return {Point(extent.tl() * scale + offset), Point(extent.br() * scale + offset)};
    }
};

/// Solves it from the extent that the toolkit reports for the whole window, with or without the frame.
/// `positioned` says that the extent is meant as a place on the screen and not only as a size.
Fit fit(const cv::Rect2d& reported, bool positioned, const Window& window);

}  // namespace stillclick::atspi
