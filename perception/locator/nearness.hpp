#pragma once

#include "perception/locator/query.hpp"

namespace stillclick {

struct Narrowed {
    std::vector<Match> kept;
    std::vector<Rect>
        doubtful;  ///< might have been kept: the anchor could not be read for sure, or its claim is unclear
};

/// Those of the things that belong with the query's `near` of this index. Where the recording shows how that stood to
/// the target, they must stand like that still, or else belong with it as the target did then.
Narrowed matches_near(const std::vector<Match>& matches, size_t index, const Query& query, const View& view,
                      const Recognizers* recognizers);

/// Those that stand under the query's `under`.
Narrowed matches_under(const std::vector<Match>& matches, const Query& query, const View& view,
                       const Recognizers* recognizers);

}  // namespace stillclick
