#include "platform/region.hpp"

#include <cstring>

namespace stillclick {
namespace {

constexpr size_t most_boxes = 32;
/// Differences that are nearer than this in a row, as the letters of a word are, share a box.
constexpr int column_gap = 12;

void add_if_any(Region& region, const Rect& box) {
    if (!box.empty()) region.push_back(box);
}

/// The runs of places for which `marked` holds, with gaps shorter than `gap` bridged.
template <class Marked>
std::vector<cv::Range> runs(int length, int gap, Marked marked) {
    std::vector<cv::Range> found;
    for (int at = 0; at < length; ++at) {
        if (!marked(at)) continue;
        if (found.empty() || at - found.back().end >= gap) found.emplace_back(at, at);
        found.back().end = at + 1;
    }
    return found;
}

cv::Mat as_words(const Image& image) { return {image.size(), CV_32SC1, image.data, image.step}; }

}  // namespace

Region without(const Region& region, const Region& holes) {
    Region rest = region;
    for (const Rect& hole : holes) {
        Region pieces;
        for (const Rect& box : rest) {
            const Rect cut = box & hole;
            if (cut.empty()) {
                pieces.push_back(box);
                continue;
            }
            add_if_any(pieces, {box.x, box.y, box.width, cut.y - box.y});
            add_if_any(pieces, {box.x, cut.y, cut.x - box.x, cut.height});
            add_if_any(pieces, {cut.br().x, cut.y, box.br().x - cut.br().x, cut.height});
            add_if_any(pieces, {box.x, cut.br().y, box.width, box.br().y - cut.br().y});
        }
        rest = std::move(pieces);
    }
    return rest;
}

Region clipped(const Region& region, const Region& to) {
    Region common;
    for (const Rect& a : region) {
        for (const Rect& b : to) add_if_any(common, a & b);
    }
    return common;
}

Region shifted(Region region, Point by) {
    for (Rect& box : region) box += by;
    return region;
}

Rect extents(const Region& region) {
    Rect all;
    for (const Rect& box : region) all |= box;
    return all;
}

void add_roughly(Region& region, const Rect& box) {
    if (box.empty()) return;
    Rect merged = box;
    const auto absorbed = [&](const Rect& other) {
        if (!overlaps(grown(merged, 1, 1), other)) return false;
        merged |= other;
        return true;
    };
    while (std::erase_if(region, absorbed) > 0) {
    }
    region.push_back(merged);
    if (region.size() > most_boxes) region = {extents(region)};
}

Region changed_boxes(const Image& a, const Image& b) {
    if (a.size() != b.size()) return {bounds(b)};
    Region boxes;
    for (const cv::Range& rows : runs(a.rows, 1, [&](int y) { return !equal_row(a, b, y); })) {
        const cv::Mat unequal = as_words(a.rowRange(rows)) != as_words(b.rowRange(rows));
        cv::Mat in_column;
        cv::reduce(unequal, in_column, 0, cv::REDUCE_MAX);
        for (const cv::Range& columns : runs(a.cols, column_gap, [&](int x) { return in_column.data[x] != 0; })) {
            // cv::boundingRect would do, but gives too small a box for some narrow parts of an image.
            const auto marked = [&](int y) { return std::memchr(unequal.ptr(y, columns.start), 255, columns.size()); };
            const cv::Range used = runs(unequal.rows, unequal.rows, marked).front();
            boxes.emplace_back(columns.start, rows.start + used.start, columns.size(), used.size());
        }
    }
    return boxes;
}

}  // namespace stillclick
