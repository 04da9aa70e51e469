#include "perception/vision/pieces.hpp"

#include <utility>

#include "perception/vision/sets.hpp"

namespace stillclick {
namespace {

/// A straight line of this length is no stroke of a glyph.
constexpr int rule_length = 44;

/// Collects the ink that lies between the runs of paper, row by row.
class InkScan {
public:
    InkScan(const Image& image, const Papers& papers) : image_(image), papers_(papers), ruled_until_(image.cols) {
        const Run* previous = nullptr;
        for (const Run& run : papers.runs) {
            if (previous && previous->y != run.y) scan_after(*std::exchange(previous, nullptr), image.cols);
            previous ? scan_between(*previous, run) : scan_before(run, 0);
            previous = &run;
        }
        if (previous) scan_after(*previous, image.cols);
    }

    std::vector<Run> runs;
    std::vector<int> strengths;
    std::vector<Rect> uprights;

private:
    const Rect& box_of(const Run& run) const { return papers_.all[run.paper].box; }

    /// Between two papers lies a border. The ink that touches it belongs to the paper on its own side.
    void scan_between(const Run& left, const Run& right) {
        if (left.paper == right.paper) return scan_after(left, right.begin);
        const Rect& first = box_of(left);
        const Rect& second = box_of(right);
        if (encloses(first, second)) {
            scan_after(left, std::min(right.begin, past_border(second, second.x - 1, -1) + 1));
            scan_before(right, left.end);
        } else if (encloses(second, first)) {
            scan_after(left, right.begin);
            scan_before(right, std::max(left.end, past_border(first, first.br().x, 1)));
        } else if (first.br().x <= second.x) {
            scan_after(left, right.begin);
            scan_before(right, left.end);
        }
    }

    /// The first column, going outward from the side of a box, that is not the same all the way down.
    int past_border(const Rect& box, int x, int step) const {
        const int y = centre(box).y;
        const int reach = box.height * 3 / 8;
        for (int thickness = 0; thickness < 8 && x >= 0 && x < image_.cols; ++thickness, x += step) {
            const Pixel middle = pixel_at(image_, x, y);
            const bool even = distance(middle, pixel_at(image_, x, y - reach)) <= faintest_ink &&
                              distance(middle, pixel_at(image_, x, y + reach)) <= faintest_ink;
            if (!even && thickness > 0) break;
        }
        return x;
    }

    void scan_after(const Run& run, int end) {
        scan({run.y, run.end, std::min(end, box_of(run).br().x), run.paper}, pixel_at(image_, run.end - 2, run.y));
    }

    void scan_before(const Run& run, int begin) {
        scan({run.y, std::max(begin, box_of(run).x), run.begin, run.paper}, pixel_at(image_, run.begin + 1, run.y));
    }

    void scan(const Run& stretch, Pixel paper) {
        const auto* row = image_.ptr<Pixel>(stretch.y);
        for (int x = stretch.begin; x < stretch.end; ++x) {
            const int strength = distance(row[x], paper);
            if (strength <= faintest_ink || on_upright(x, stretch.y)) continue;
            if (const int end = end_of_rule(row, x, stretch.end); end > x) {
                x = end - 1;
            } else if (x > stretch.begin && !runs.empty() && runs.back().end == x && runs.back().y == stretch.y) {
                runs.back().end += 1;
                strengths.back() = std::max(strengths.back(), strength);
            } else {
                runs.push_back({stretch.y, x, x + 1, stretch.paper});
                strengths.push_back(strength);
            }
        }
    }

    /// `x` itself unless a horizontal rule starts there.
    static int end_of_rule(const Pixel* row, int x, int limit) {
        if (limit - x < rule_length) return x;
        int end = x + 1;
        while (end < limit && smooth(row[end], row[x])) ++end;
        return end - x >= rule_length ? end : x;
    }

    bool on_upright(int x, int y) {
        if (y < ruled_until_[x]) return true;
        const Pixel colour = pixel_at(image_, x, y);
        if (y + rule_length > image_.rows || pixel_at(image_, x, y + rule_length - 1) != colour) return false;
        int end = y + 1;
        while (end < image_.rows && pixel_at(image_, x, end) == colour) ++end;
        if (end - y < rule_length) return false;
        ruled_until_[x] = end;
        uprights.emplace_back(x, y, 1, end - y);
        return true;
    }

    const Image& image_;
    const Papers& papers_;
    std::vector<int> ruled_until_;  ///< for each column, the row at which its last vertical rule ends
};

}  // namespace

Pieces find_pieces(const Image& image, const Papers& papers) {
    InkScan ink(image, papers);
    Sets sets(ink.runs.size());
    for_each_contact(ink.runs, 1, [&](int upper, int lower) {
        if (ink.runs[upper].paper == ink.runs[lower].paper) sets.join(upper, lower);
    });
    const std::vector<int> numbers = std::move(sets).numbered();
    std::vector<Piece> pieces;
    for (size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] == std::ssize(pieces)) pieces.push_back({.paper = ink.runs[i].paper});
        Piece& piece = pieces[numbers[i]];
        piece.box |= ink.runs[i].box();
        piece.area += ink.runs[i].length();
        piece.strength = std::max(piece.strength, ink.strengths[i]);
    }
    return {std::move(pieces), std::move(ink.uprights)};
}

Rect inked_part(const Image& image, const Rect& area, Pixel paper) {
    Rect part;
    for (int y = area.y; y < area.br().y; ++y) {
        for (int x = area.x; x < area.br().x; ++x) {
            if (distance(pixel_at(image, x, y), paper) > faintest_ink) part |= Rect(x, y, 1, 1);
        }
    }
    return part;
}

Pixel paper_around(const Image& image, const Rect& box) {
    // The median of the box's rim and of the ring outside it, so that a border along one or two sides does not count.
    const Rect ring = grown(box, 1, 1) & bounds(image);
    std::vector<Pixel> samples;
    for (int x = ring.x; x < ring.br().x; x += 1 + ring.width / 32) {
        samples.insert(samples.end(), {pixel_at(image, x, ring.y), pixel_at(image, x, ring.br().y - 1)});
    }
    for (int y = ring.y; y < ring.br().y; y += 1 + ring.height / 32) {
        samples.insert(samples.end(), {pixel_at(image, ring.x, y), pixel_at(image, ring.br().x - 1, y)});
    }
    const auto middle = samples.begin() + std::ssize(samples) / 2;
    std::ranges::nth_element(samples, middle, {}, [](Pixel p) { return (p & 255) + (p >> 8 & 255) + (p >> 16 & 255); });
    return *middle;
}

}  // namespace stillclick
