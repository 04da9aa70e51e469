#include "perception/locator/placement.hpp"

#include <algorithm>

#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

bool stands_still(const Rect& mark, const View& recorded, const View& view) {
    return equal_in(recorded, view, mark) || same_strokes(recorded.pixels(), view.pixels(), mark);
}

}  // namespace

bool has_moved(const View& recorded, const View& view, Point point, const std::vector<Rect>& live) {
    constexpr size_t most_neighbours = 4;
    std::vector<Rect> marks = recorded.marks_in(recorded.whole());
    std::erase_if(marks, [&](const Rect& mark) { return is_speck(mark) || overlaps_any(live, mark); });
    std::ranges::sort(marks, {}, [&](const Rect& mark) { return cv::norm(gap(mark, {point, Size(1, 1)})); });
    size_t changed = 0;
    for (size_t index = 0; index < marks.size(); ++index) {
        const Rect& mark = marks[index];
        if (stands_still(mark, recorded, view)) continue;
        ++changed;
        const auto is_new_place = [&](const Rect& place) {
            return !overlaps(place, mark) && !equal_in(recorded, view, place);
        };
        if (index < most_neighbours && std::ranges::any_of(view.marks_like(recorded.ink(mark)), is_new_place))
            return true;
    }
    return 3 * changed > marks.size() + 1;
}

bool is_in_its_place(const Query& query, const View& view) {
    const Recorded& recorded = *query.recorded;
    const View& was = *recorded.view;
    if (was.whole() != view.whole() || query.target.nth || !recorded.point) return false;
    const int line = was.line_height();
    const Rect strip = Rect(0, recorded.point->y - line, view.whole().width, 2 * line) & view.whole();
    const auto is_kept = [&](const View& from, const View& to) {
        return std::ranges::all_of(from.layout().marks, [&](const Mark& mark) {
            const bool counts = overlaps(mark.box, recorded.match.label) ||
                                (overlaps(mark.box, strip) && !overlaps_any(recorded.live, mark.box));
            return !counts || stands_still(mark.box, from, to);
        });
    };
    const auto stands = [&](const Wanted& anchor) {
        return std::ranges::any_of(
            anchor.looks, [&](const Look& look) { return look.view == recorded.view && stands_in(view, look); });
    };
    return is_kept(was, view) && is_kept(view, was) && std::ranges::all_of(query.near, stands) &&
           (!query.under || stands(*query.under)) && query.within.empty() &&
           !has_moved(was, view, *recorded.point, recorded.live);
}

}  // namespace stillclick
