#pragma once

#include "perception/locator/query.hpp"
#include "schema/result.hpp"

namespace stillclick {

struct Finding {
    std::vector<Match> matches;    ///< all that fit the description, in reading order
    std::vector<Rect> doubtful;    ///< may fit it, but could not be proven to
    std::vector<NearMiss> misses;  ///< have its label, and were turned down; boxes are in the window
    size_t twins = 0;              ///< how many fitted before `nth` chose one
    bool equal_pixels = false;     ///< the view is the recorded one, so nothing had to be searched
};

/// What in the view fits the query's label, role, `near` and `nth`. State is not looked at.
Finding find(const Query& query, const View& view, const Recognizers* recognizers, const MarkFilter& filter = {});

/// The same without regard to what the recording's pixels alone would prove.
Finding find_described(const Query& query, const View& view, const Recognizers* recognizers,
                       const MarkFilter& filter = {});

/// Gives the query its recording, if its description, by shapes alone, picks out just the thing in the recorded
/// region, or if the recording already has the match that the recorder noted for this very description. Neither is so
/// once the description has been edited to mean something else.
bool attach_recording(Query& query, Recorded recorded);

/// The texts or icons that come closest to the query's label, for a message. It reads much of the window.
std::vector<NearMiss> nearest_misses(const Query& query, const View& view, const Recognizers& recognizers);

}  // namespace stillclick
