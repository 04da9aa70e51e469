#pragma once

#include "perception/locator/query.hpp"

namespace stillclick {

struct Aim {
    Point point;       ///< in the window
    Rect room;         ///< any point in here would do as well; empty if the point matters
    double scale = 1;  ///< of the thing, against its recording
};

/// Where to act on a thing that fits the query. Nothing if the query's point is outside it, or if a place that was
/// empty when recorded has something in it now.
std::optional<Aim> aim_at(const Query& query, const Match& match, const View& view);

}  // namespace stillclick
