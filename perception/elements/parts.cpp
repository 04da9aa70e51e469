#include "perception/elements/parts.hpp"

#include <opencv2/imgproc.hpp>

#include "base/text.hpp"
#include "perception/elements/match.hpp"
#include "perception/vision/glyphs.hpp"

namespace stillclick {
namespace {

/// The runs of blank columns that are wide enough to be spaces, from left to right.
std::vector<cv::Range> spaces_in(const cv::Mat& coverage) {
    cv::Mat columns;
    cv::reduce(coverage, columns, 0, cv::REDUCE_MAX);
    std::vector<cv::Range> spaces;
    for (int x = 1, inked = 0; x < columns.cols; ++x) {
        if (columns.at<uchar>(x) < 64) continue;
        if (4 * (x - inked - 1) >= coverage.rows - 2) spaces.emplace_back(inked + 1, x);
        inked = x;
    }
    return spaces;
}

/// The ink in these columns of the mark, in the window.
Rect inked_between(int from, int to, const cv::Mat& coverage, const Rect& mark) {
    return cv::boundingRect(coverage.colRange(from, to) > 24) + mark.tl() + Point(from, 0);
}

/// The ink before and after the space.
std::vector<Rect> sides_of(const cv::Range& space, const cv::Mat& coverage, const Rect& mark) {
    return {inked_between(0, space.start + 1, coverage, mark),
            inked_between(space.end - 1, mark.width, coverage, mark)};
}

/// Such as the `In` of `In progress`, which is as high and as wide as an icon.
bool may_be_a_word(const Ink& ink, Reader& reader) {
    const std::vector<Rect> glyphs = glyph_boxes(ink.coverage, half_ink);
    if (glyphs.size() != 2 || glyphs[0].br().y != glyphs[1].br().y || glyphs[0].size() == glyphs[1].size())
        return false;
    const std::u32string guess = to_utf32(reader.guess(ink));
    return guess.size() == 2 && is_letter(guess[1]);
}

}  // namespace

std::vector<Rect> with_joins(const std::vector<Rect>& marks, const View& view) {
    std::vector<Rect> all = marks;
    for (const Rect& mark : marks) {
        for (const Mark& next : view.layout().marks) {
            const int space = gap(mark, next.box).x;
            const Rect both = mark | next.box;
            if (next.box == mark || !in_row(mark, next.box) || space > both.height) continue;
            const auto panel = view.panel_around(mark);
            if ((!panel || encloses(panel->box, both)) && std::ranges::find(all, both) == all.end()) {
                all.push_back(both);
            }
        }
    }
    return all;
}

std::vector<std::pair<Rect, Rect>> cuts_of(const Rect& mark, const View& view) {
    const cv::Mat coverage = view.ink(mark).coverage;
    std::vector<std::pair<Rect, Rect>> cuts;
    for (const cv::Range& space : spaces_in(coverage)) {
        const std::vector<Rect> sides = sides_of(space, coverage, mark);
        cuts.emplace_back(sides[0], sides[1]);
    }
    return cuts;
}

std::vector<Rect> halves_of(const Rect& mark, const View& view, bool close_neighbour) {
    const cv::Mat coverage = view.ink(mark).coverage;
    std::vector<cv::Range> spaces = spaces_in(coverage);
    std::ranges::sort(spaces, std::greater{}, &cv::Range::size);
    if (spaces.size() < 2 || spaces[0].size() < (close_neighbour ? 1.15 : 1.4) * spaces[1].size() ||
        2 * spaces[0].size() < mark.height)
        return {};
    return sides_of(spaces[0], coverage, mark);
}

std::vector<Rect> runs_of(const Rect& mark, const View& view, int widest) {
    const cv::Mat coverage = view.ink(mark).coverage;
    std::vector<cv::Range> spaces = spaces_in(coverage);
    spaces.emplace(spaces.begin(), 0, 1);
    spaces.emplace_back(mark.width - 1, mark.width);
    std::vector<Rect> runs;
    for (auto first = spaces.begin(); first != spaces.end(); ++first) {
        for (auto last = first + 1; last != spaces.end() && last->start - first->end <= widest; ++last)
            runs.push_back(inked_between(first->end - 1, last->start + 1, coverage, mark));
    }
    return runs;
}

Ink text_ink(const Rect& mark, const View& view, Reader& reader) {
    Ink whole = view.ink(mark);
    for (const cv::Range& space : spaces_in(whole.coverage)) {
        const std::vector<Rect> sides = sides_of(space, whole.coverage, mark);
        const Rect& icon = sides[0];
        if (5 * icon.width > 7 * mark.height) break;
        // An icon is about square, stands further off than one Chinese character from the next, reaches higher than the
        // letters or is fainter, and is no letter.
        if (2 * icon.width <= icon.height || icon.height < 8 || 7 * space.size() < 2 * sides[1].height) continue;
        const bool is_higher = icon.y < sides[1].y && icon.height >= std::max(10, sides[1].height - 1);
        if ((is_higher || contrast(view.ink(icon)) < 0.7 * contrast(view.ink(sides[1]))) &&
            !reader.read(view.ink(icon)) && !may_be_a_word(view.ink(icon), reader)) {
            return view.ink(sides[1]);
        }
    }
    // After the text there may be the faint arrow of a drop-down box, or a window's size grip.
    const auto cuts = cuts_of(mark, view);
    const auto is_faint_end = [&](const std::pair<Rect, Rect>& cut) {
        const Ink end = view.ink(cut.second);
        return cut.second.width <= 2 * mark.height && cut.second.height >= 4 &&
               2 * gap(cut.first, cut.second).x >= cut.first.height &&
               contrast(end) < 0.6 * contrast(view.ink(cut.first)) && !reader.read(end);
    };
    const auto cut = std::ranges::find_if(cuts, is_faint_end);
    return cut == cuts.end() ? whole : view.ink(cut->first);
}

}  // namespace stillclick
