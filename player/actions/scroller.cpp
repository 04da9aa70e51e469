#include "player/actions/scroller.hpp"

#include <algorithm>
#include "player/actions/wheel_point.hpp"

namespace stillclick {
namespace {

constexpr size_t least_rows = 3;
constexpr int most_turns = 500;

/// The plain marks that stand under one another at an even pitch, around this one.
std::vector<Rect> column_through(const View& view, const Rect& mark) {
    std::vector<Rect> aligned = view.marks_in(view.whole());
    std::erase_if(aligned, [&](const Rect& other) {
        const bool lined_up = std::abs(other.x - mark.x) <= 3 || std::abs(other.br().x - mark.br().x) <= 1;
        return !lined_up || 2 * other.height > 3 * mark.height || 3 * other.height < 2 * mark.height;
    });
    std::ranges::sort(aligned, {}, &Rect::y);
    for (size_t first = 0; first + least_rows <= aligned.size(); ++first) {
        const int pitch = aligned[first + 1].y - aligned[first].y;
        size_t end = first + 2;
        while (end < aligned.size() && std::abs(aligned[end].y - aligned[end - 1].y - pitch) <= mark.height / 3) ++end;
        std::vector<Rect> rows(aligned.begin() + static_cast<ptrdiff_t>(first),
                               aligned.begin() + static_cast<ptrdiff_t>(end));
        if (rows.size() >= least_rows && overlaps_any(rows, mark)) return rows;
    }
    return {};
}

/// The wheel would change the value of a spin button or a drop-down box.
bool are_controls(const View& view, const std::vector<Rect>& rows) {
    const auto is_boxed = [&](const Rect& mark) {
        const auto panel = view.panel_around(mark);
        return panel && panel->box.height < 4 * mark.height;
    };
    return std::ranges::all_of(rows, is_boxed) && !match_around(view, rows[0]).framed &&
           view.panel_around(rows[0])->box.br().y < view.panel_around(rows[1])->box.y - 1;
}

std::vector<Rect> live_column(const Recorded& recorded, const View& view) {
    const Rect was = recorded.match.anchors.empty() ? recorded.match.label : recorded.match.anchors.back().box;
    if (was.empty() || column_through(*recorded.view, was).empty()) return {};
    const Point expected = was.tl() * (1.0 * view.line_height() / recorded.view->line_height());
    std::vector<Rect> marks = view.marks_in(view.whole());
    std::ranges::sort(marks, {},
                      [&](const Rect& m) { return 4 * std::abs(m.x - expected.x) + std::abs(m.y - expected.y); });
    marks.resize(std::min<size_t>(marks.size(), 6));
    for (const Rect& mark : marks) {
        auto rows = column_through(view, mark);
        if (!rows.empty() && !are_controls(view, rows)) return rows;
    }
    return {};
}

}  // namespace

void Scroller::take_result(const View& view) {
    has_moved_ = !equal_in(*before_, view, column_);
    int shift = 0;
    bool any_in_place = false;
    for (const Rect& mark : before_->marks_in(column_)) {
        const auto now = view.marks_like(before_->ink(mark));
        if (now.size() != 1) continue;
        shift = std::max(shift, std::abs(now[0].y - mark.y));
        any_in_place |= now[0].y == mark.y;
    }
    // The row under the pointer lights up even where nothing scrolls.
    if (shift == 0 && any_in_place) has_moved_ = false;
    if (has_moved_) travelled_ += direction_ * stride_;
    if (!has_moved_) direction_ = direction_ > 0 ? -1 : 0;
    // Half a page at a time shows every row whole at least once.
    if (shift > 0 && turns_ == 1) stride_ = std::max(1, column_.height / (2 * shift));
}

std::vector<Scroller::Area> Scroller::areas_for(const Query& query, const ElementTree& tree) {
    const View& view = tree.view();
    std::vector<Area> areas;
    if (const auto rows = query.recorded ? live_column(*query.recorded, view) : std::vector<Rect>{}; !rows.empty()) {
        Rect column;
        for (const Rect& row : rows) column |= grown(row, row.height, 1) & view.whole();
        const Rect& middle = rows[rows.size() / 2];
        return {{column, {middle.x + std::min(middle.width, middle.height) / 2, centre(middle).y}}};
    }
    for (const Element& element : tree.elements()) {
        if (!element.scrolls || element.covered || view.is_one_line(element.box)) continue;
        // A sheet has no end, and what was recorded in one place is not looked for in another.
        const std::vector<const Element*> inside = tree.within(element.box);
        if (inside.empty() || std::ranges::any_of(inside, &Element::addressed)) continue;
        const double scale = query.recorded ? 1.0 * view.line_height() / query.recorded->view->line_height() : 1;
        if (query.recorded && gap(element.box, {centre(query.recorded->region) * scale, Size(1, 1)}).x > 0) continue;
        const auto point = wheel_point(element.box, tree);
        const auto is_the_same = [&](const Area& other) {
            return other.over == point || same_place(other.box, element.box);
        };
        if (point && std::ranges::none_of(areas, is_the_same)) areas.push_back({element.box, *point});
    }
    std::ranges::sort(areas, {}, [](const Area& area) { return area.box.area(); });
    return areas;
}

std::optional<Scroller::Turn> Scroller::next(const Query& query, const Window& window, const ElementTree& tree,
                                             const SharedView& view) {
    if (window.id != window_ || !before_) {
        *this = {};
        window_ = window.id;
        areas_ = is_titled(window) ? areas_for(query, tree) : std::vector<Area>{{view->whole(), centre(view->whole())}};
    }
    if (areas_.empty()) return {};
    if (turns_ > 0) take_result(*view);
    if (direction_ == 0 || turns_ == most_turns) {
        // A target that is only late will come where the area stood. The last turn up may have been a short one.
        const Turn back{areas_.back().over, -travelled_};
        const bool was_scrolled = back.notches >= stride_;
        areas_.pop_back();
        turns_ = travelled_ = 0;
        direction_ = stride_ = 1;
        has_moved_ = false;
        if (was_scrolled) return back;
        if (areas_.empty()) return {};
    }
    column_ = areas_.back().box & view->whole();
    ++turns_;
    before_ = view;
    return Turn{areas_.back().over, direction_ * stride_};
}

}  // namespace stillclick
