#pragma once

#include "perception/locator/aim.hpp"
#include "perception/locator/find.hpp"
#include "perception/locator/state.hpp"

namespace stillclick {

/// Searches by recorded shapes first, which is quick, and only then with the recognizers, if there are any.
Finding find_cheaply(const Query& query, const View& view, const Recognizers* recognizers);

/// What speaks against the thing's state. With a tree to ask, the toolkit's word settles what the pixels leave open,
/// and is kept in the match.
std::optional<Objection> judge_state(const Query& query, Match& match, const View& view, bool hovered,
                                     const Recognizers* recognizers);

struct Reachable {
    Match match;
    Aim aim;
};

/// The target and the point on it, if one view of its window gives no cause to refuse a click. What moving the
/// `pointer` would mend is no cause. The player adds what needs time or other windows.
std::optional<Reachable> reachable(const Query& query, const View& view, const Recognizers& recognizers,
                                   std::optional<Point> pointer = {});

}  // namespace stillclick
