#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/image.hpp"

namespace stillclick {

/// Where a text or an image that a step names stood when it was recorded. It lets the player prove that text by its
/// pixels; a step whose text has since been edited no longer matches its sample, and is found by meaning.
struct Sample {
    std::string text;     ///< what was read there, or
    std::string image;    ///< the file that was cut from there
    std::string picture;  ///< the screenshot, by its picture_name()
    Rect box;
    bool operator==(const Sample&) const = default;
};

/// Where a target stood when it was recorded, for what its pixels alone do not tell.
struct NotedTarget {
    std::string target;  ///< as describe() spells it; an edited step no longer has this
    Rect region;
    Point point;  ///< where the person acted
    Rect box;     ///< this and the rest only for a target that its accessible name picks out, and its shapes do not
    Rect label;
    size_t twins = 1;
    bool belongs = false;  ///< its `near` picks it out as a written one would, however the two stand
    bool operator==(const NotedTarget&) const = default;
};

/// What the recorder learned for the steps that share one screenshot. It is kept as NAME.json beside NAME.png.
struct Notes {
    std::vector<Sample> samples;
    std::vector<Rect> live;        ///< areas that moved by themselves
    std::optional<Point> pointer;  ///< where the pointer was
    std::vector<NotedTarget> targets;
    bool operator==(const Notes&) const = default;
};

std::string encode_notes(const Notes& notes);
/// Throws UsageError.
Notes decode_notes(std::string_view json);

/// Contents by file name.
using Files = std::map<std::string, std::string>;

/// The files that belong to a script, from its folder or from the store. Any thread may read them.
class Pictures {
public:
    virtual ~Pictures() = default;
    virtual std::optional<std::string> read(const std::string& file) const = 0;
};

}  // namespace stillclick
