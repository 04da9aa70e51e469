#pragma once

#include "perception/locator/query.hpp"

namespace stillclick {

/// Those of the things that the anchor, a `near` of the query, tells from the others. Where the recording shows how
/// the anchor stood to the target, it must stand like that still; otherwise the thing must be in the anchor's row or
/// directly under it.
std::vector<Match> matches_near(const std::vector<Match>& matches, const Wanted& anchor, const Query& query,
                                const View& view, const Recognizers* recognizers);

}  // namespace stillclick
