#pragma once

#include <optional>
#include <variant>

#include "app/mcp/revision.hpp"

namespace stillclick {

/// A place in the screenshot, as a share of its width and height.
struct Fraction {
    cv::Point2d share;
};

/// Where an agent points: at an element by its id, or at a pixel or a fraction of the screenshot.
using Spot = std::variant<int64_t, cv::Point2d, Fraction>;

/// An input that an agent asks for.
struct Request {
    int64_t revision = 0;
    /// What is to be done, with no target yet: a Click, Drag, Scroll, Type, Fill or Press.
    Action action;
    std::optional<Spot> at;
    std::optional<Spot> to;
    int longest_side = 0;  ///< of the screenshot that the spots are in
};

/// What has come of a request, however it ended.
struct Deeds {
    bool sent = false;
    bool journalled = false;           ///< the run has a step that tells of the refusal
    std::vector<std::string> steps;    ///< that the script has gained
    std::vector<std::string> effects;  ///< that a replay of them will wait for
    std::vector<std::string> notes;
};

}  // namespace stillclick
