#include "perception/vision/frames.hpp"

#include <cstring>

namespace stillclick {
namespace {

constexpr int narrowest_frame = 80;
constexpr int lowest_bar = 14;
constexpr int tallest_bar = 100;
constexpr int lowest_content = 20;
constexpr int corner_radius = 14;
constexpr int thickest_border = 5;

int apart(const cv::Vec4b& a, const cv::Vec4b& b) {
    if (std::memcmp(a.val, b.val, sizeof a.val) == 0) return 0;
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

/// The share of the numbers in a range for which something holds.
double share_of(int from, int to, const auto& holds) {
    int count = 0;
    for (int at = from; at < to; ++at) count += holds(at) ? 1 : 0;
    return from < to ? 1.0 * count / (to - from) : 0;
}

/// The lines between pixels. The screen's own sides are edges too.
class Edges {
public:
    explicit Edges(const Image& screen) : screen_(screen) {}

    const cv::Vec4b& at(int x, int y) const { return screen_.at<cv::Vec4b>(y, x); }
    bool differ(Point a, Point b) const { return apart(at(a.x, a.y), at(b.x, b.y)) > 8; }
    /// The rim of a window is, where a photograph behind it has edges everywhere.
    bool is_flat(Point a, Point b) const { return apart(at(a.x, a.y), at(b.x, b.y)) <= 3; }
    bool is_side(int x) const { return x == 0 || x == screen_.cols; }
    bool above(int x, int y) const { return y == 0 || y == screen_.rows || differ({x, y - 1}, {x, y}); }
    bool left_of(int x, int y) const { return is_side(x) || differ({x - 1, y}, {x, y}); }
    double across(const Rect& box, int y) const {
        return share_of(box.x, box.br().x, [&](int x) { return above(x, y); });
    }
    double down(const Rect& box, int x) const {
        return share_of(box.y, box.br().y, [&](int y) { return left_of(x, y); });
    }

    /// The stretches of one colour that have an edge above them. What lies above may have that colour here and there.
    std::vector<cv::Range> tops(int y) const {
        constexpr int longest_gap = 16;
        std::vector<cv::Range> found;
        if (y > 0 && std::memcmp(screen_.ptr(y), screen_.ptr(y - 1), screen_.cols * screen_.elemSize()) == 0) return {};
        for (int x = 0; x < screen_.cols; ++x) {
            if (!above(x, y)) continue;
            const int start = x;
            for (int next = x + 1; next < std::min(screen_.cols, x + longest_gap); ++next) {
                if (!is_flat({next - 1, y}, {next, y})) break;
                if (above(next, y)) x = next;
            }
            if (x + 1 - start >= narrowest_frame - 2 * corner_radius) found.emplace_back(start, x + 1);
        }
        return found;
    }

    /// The nearest long edge that goes down from the end of a top, around any corner: its column, and where it ends.
    std::optional<Point> side(Point end, int outwards) const {
        constexpr int longest_gap = 4;
        for (int x = end.x; std::abs(x - end.x) <= corner_radius && x >= 0 && x <= screen_.cols; x += outwards) {
            int last = end.y + corner_radius;
            for (int y = last; y < std::min(screen_.rows, last + longest_gap); ++y) {
                const int inside = std::clamp(outwards < 0 ? x : x - 1, 0, screen_.cols - 1);
                if (left_of(x, y) && is_flat({inside, y - 1}, {inside, y})) last = y + 1;
            }
            if (last - end.y >= lowest_bar + lowest_content) return Point(x, last);
        }
        return {};
    }

    /// A menu may hide a part of one side, so the longer one says where to look for the bottom.
    std::optional<Rect> box_below(const cv::Range& top, int y) const {
        const auto left = side({top.start, y}, -1);
        const auto right = left ? side({top.end, y}, 1) : std::nullopt;
        if (!right || right->x - left->x < narrowest_frame) return {};
        int end = std::max(is_side(left->x) ? 0 : left->y, is_side(right->x) ? 0 : right->y);
        if (end == 0) end = screen_.rows;
        const auto is_bottom = [&](int row) {
            const auto is_rim = [&](int x) { return above(x, row) && is_flat({x - 1, row - 1}, {x, row - 1}); };
            return share_of(left->x + 1, right->x, is_rim) >= 0.6;
        };
        // It lies below the end of the sides if the corners are round, and above if they run on into other lines.
        int bottom = end;
        while (bottom < end + corner_radius && !is_bottom(bottom)) ++bottom;
        if (!is_bottom(bottom)) bottom = end;
        while (bottom >= y + lowest_bar + lowest_content && !is_bottom(bottom)) --bottom;
        if (bottom < y + lowest_bar + lowest_content) return {};
        return Rect(Point(left->x, y), Point(right->x, bottom));
    }

    /// Whether the square holds an X, with clear paper around it.
    bool is_cross(const Rect& square) const {
        const int last = square.width - 1;
        const int half = last / 2;
        const auto inked = [&](int x, int y) {
            const int paper = y > half ? last + 1 : -1;
            return apart(at(square.x + x, square.y + y), at(square.x + half, square.y + paper)) > 40;
        };
        for (int step = 0; step <= last; ++step) {
            if (!inked(step, step) || !inked(last - step, step)) return false;
        }
        if (inked(half, 0) || inked(half, last) || inked(0, half) || inked(last, half)) return false;
        return share_of(0, last + 1, [&](int y) { return inked(-3, y) || inked(-2, y) || inked(last + 2, y); }) < 0.3;
    }

    /// The height of the bar that has a cross in the middle of its right end.
    std::optional<int> bar_by_cross(const Rect& box) const {
        constexpr int smallest = 6;
        constexpr int largest = 24;
        for (int top = 3; top < std::min(tallest_bar / 2, box.height / 2); ++top) {
            for (int size = smallest; size <= largest; ++size) {
                const int height = 2 * top + size;
                if (height < lowest_bar || height > 6 * size + 12 || height + lowest_content > box.height) continue;
                // A button is as wide as it is tall, or half as wide again.
                for (int margin = 3; margin <= std::min(height * 3 / 4, box.width / 2 - size); ++margin) {
                    if (is_cross({box.br().x - margin - size, box.y + top, size, size})) return height;
                }
            }
        }
        return {};
    }

    /// The height of a bar that is outlined, and whose colour goes on down both sides.
    std::optional<int> bar_by_border(const Rect& box) const {
        const int x = box.br().x - 3;
        int height = 1;
        while (height < std::min(tallest_bar, box.height - lowest_content) && !above(x, box.y + height + 1)) ++height;
        const Point paper(x, box.y + 2);
        if (height < lowest_bar || !above(x, box.y + 1) || differ({x, box.y}, {x, box.y + height + 1})) return {};
        height += 2;
        const auto has_colour = [&](int column) {
            return share_of(box.y + height, box.br().y, [&](int y) { return !differ({column, y}, paper); }) >= 0.5;
        };
        const bool is_bordered =
            has_colour(box.x) && has_colour(box.br().x - 1) && !has_colour(box.x + thickest_border);
        return is_bordered ? std::optional(height) : std::nullopt;
    }

    /// A cross is seldom in the very middle, so a rule near that height is where the bar ends.
    WindowFrame frame(const Rect& outer, int height) const {
        constexpr double whole = 0.85;
        int top = outer.y + height;
        for (const int shift : {0, 1, -1, 2, -2, 3, -3, 4, -4}) {
            if (across(outer, top + shift) < whole) continue;
            top += shift;
            // A rule has an edge on either side.
            if (across(outer, top + 1) >= whole && across(outer, top - 1) < whole) ++top;
            break;
        }
        const Rect below(Point(outer.x, top), outer.br());
        Point first = below.tl();
        Point last = below.br();
        for (int inset = 1; inset <= thickest_border; ++inset) {
            if (down(below, below.x + inset) >= whole) first.x = below.x + inset;
            if (down(below, below.br().x - inset) >= whole) last.x = below.br().x - inset;
            if (across(below, below.br().y - inset) >= whole) last.y = below.br().y - inset;
        }
        if (top - outer.y > tallest_plain_bar) first.y = outer.y;
        return {outer, {outer.x, outer.y, outer.width, top - outer.y}, {first, last}};
    }

private:
    const Image& screen_;
};

/// Whether the stretch is only another line in the bar of the frame.
bool is_in_bar(const cv::Range& top, int y, const WindowFrame& frame) {
    return y < frame.bar.br().y && std::abs(top.start - frame.bar.x) <= corner_radius &&
           std::abs(top.end - frame.bar.br().x) <= corner_radius;
}

/// Whether it is only something in that window, such as a search bar with a cross, or a box with a heading.
bool is_part_of(const WindowFrame& inner, const WindowFrame& frame, bool has_cross) {
    if (!encloses(grown(frame.outer, 2, 2), inner.outer)) return false;
    if (encloses(frame.bar, inner.bar)) return true;
    if (std::abs(inner.bar.height - frame.bar.height) <= 1) return false;
    return !has_cross || inner.outer.x <= frame.outer.x + corner_radius ||
           inner.outer.br().x >= frame.outer.br().x - corner_radius;
}

}  // namespace

std::vector<WindowFrame> find_frames(const Image& screen, const cv::Range& rows) {
    const Edges edges(screen);
    std::vector<WindowFrame> frames;
    for (int y = std::max(0, rows.start - tallest_bar);
         y < std::min(rows.end, screen.rows - lowest_bar - lowest_content); ++y) {
        for (const cv::Range& top : edges.tops(y)) {
            if (std::ranges::any_of(frames, [&](const WindowFrame& other) { return is_in_bar(top, y, other); }))
                continue;
            const auto box = edges.box_below(top, y);
            if (!box) continue;
            const auto bordered = edges.bar_by_border(*box);
            const auto height = bordered ? bordered : edges.bar_by_cross(*box);
            if (!height) continue;
            const WindowFrame frame = edges.frame(*box, *height);
            const auto holds_it = [&](const WindowFrame& other) { return is_part_of(frame, other, !bordered); };
            if (std::ranges::none_of(frames, holds_it)) frames.push_back(frame);
        }
    }
    return frames;
}

std::vector<Rect> find_boxes(const Image& screen) {
    const Edges edges(screen);
    std::vector<Rect> boxes;
    for (int y = 0; y < screen.rows - lowest_bar - lowest_content; ++y) {
        for (const cv::Range& top : edges.tops(y)) {
            if (const auto box = edges.box_below(top, y)) boxes.push_back(*box);
        }
    }
    return boxes;
}

std::optional<double> outline_shown(const Image& screen, const Rect& box, const std::function<bool(Point)>& counts) {
    if (!encloses(bounds(screen), box)) return 0;
    const Edges edges(screen);
    int all = 0;
    int shown = 0;
    const auto count = [&](Point point, bool is_edge) {
        if (!counts(point)) return;
        ++all;
        shown += is_edge ? 1 : 0;
    };
    for (int x = box.x; x < box.br().x; ++x) {
        count({x, box.y}, edges.above(x, box.y));
        count({x, box.br().y - 1}, edges.above(x, box.br().y));
    }
    for (int y = box.y; y < box.br().y; ++y) {
        count({box.x, y}, edges.left_of(box.x, y));
        count({box.br().x - 1, y}, edges.left_of(box.br().x, y));
    }
    return all > 0 ? std::optional(1.0 * shown / all) : std::nullopt;
}

}  // namespace stillclick
