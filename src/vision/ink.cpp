#include "vision/ink.hpp"

#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "vision/pieces.hpp"

namespace stillclick {
namespace {

/// Green counts most because, under subpixel smoothing, it is the channel that lies where the pixel does.
template <class Number>
Number weighted(Number blue, Number green, Number red) {
    return std::abs(blue) + 6 * std::abs(green) + std::abs(red);
}

cv::Vec3i offset(Pixel pixel, const Colour& paper) { return cv::Vec3i(colour_of(pixel)) - cv::Vec3i(paper); }

/// A caret in the middle of a mark runs through its box and out at the top.
bool is_crossed(const Image& image, const Rect& box, int x, Pixel paper) {
    if (box.y == 0 || box.height < 5) return false;
    const Pixel colour = pixel_at(image, x, box.y - 1);
    if (distance(colour, paper) < 100) return false;
    for (int y = box.y; y < box.br().y; ++y) {
        if (distance(pixel_at(image, x, y), colour) > 60) return false;
    }
    return true;
}

/// The sum over the whole mark, in which the coloured fringes of subpixel smoothing cancel.
cv::Vec3d mean_direction(const Image& image, const Rect& box, const Colour& paper) {
    const cv::Scalar mean = cv::mean(image(box));
    return cv::Vec3d(mean[0], mean[1], mean[2]) - cv::Vec3d(paper);
}

double hue(const Colour& c) { return std::atan2(std::numbers::sqrt3 * (c[1] - c[0]), 2.0 * c[2] - c[1] - c[0]); }

/// Themes tint their greys, so a weak colour passes for grey. Two weak colours must still agree.
bool same_hue(const Colour& a, const Colour& b, int tint) {
    const int weaker = std::min(chroma(a), chroma(b));
    const int stronger = std::max(chroma(a), chroma(b));
    if (weaker < tint) return stronger < 2 * tint + weaker / 2;
    constexpr double widest = 35 * std::numbers::pi / 180;
    return std::abs(std::remainder(hue(a) - hue(b), 2 * std::numbers::pi)) <= widest;
}

/// Whether no pixel differs much once `b` is moved by `shift`.
bool agree(const cv::Mat& a, const cv::Mat& b, Point shift) {
    constexpr int tolerance = 56;
    const auto at = [](const cv::Mat& m, Point p) { return bounds(m).contains(p) ? int(m.at<uchar>(p)) : 0; };
    const Rect both = bounds(a) | (bounds(b) + shift);
    for (int y = both.y; y < both.br().y; ++y) {
        for (int x = both.x; x < both.br().x; ++x) {
            if (std::abs(at(a, {x, y}) - at(b, Point(x, y) - shift)) > tolerance) return false;
        }
    }
    return true;
}

}  // namespace

Ink ink_of(const Image& image, const Rect& box) {
    const Rect area = box & bounds(image);
    if (area.empty()) return {};
    const Pixel paper = paper_around(image, area);
    Ink ink{.colour = colour_of(paper), .paper = colour_of(paper)};
    cv::Mat_<short> depth(area.size());
    for (int y = 0; y < area.height; ++y) {
        const auto* row = image.ptr<Pixel>(area.y + y) + area.x;
        for (int x = 0; x < area.width; ++x) {
            const cv::Vec3i apart = offset(row[x], ink.paper);
            depth(y, x) =
                short(distance(row[x], paper) <= 2 * smooth_step ? 0 : weighted(apart[0], apart[1], apart[2]));
        }
    }
    for (int x = 0; x < area.width; ++x) {
        if (is_crossed(image, area, area.x + x, paper)) depth.col(x).setTo(0);
    }
    const double deepest = std::max<short>(1, *std::max_element(depth[0], depth[0] + depth.total()));
    depth.convertTo(ink.coverage, CV_8U, 255 / deepest);
    const cv::Vec3d direction = mean_direction(image, area, ink.paper);
    const double length = weighted(direction[0], direction[1], direction[2]);
    if (length > 0) ink.colour = cv::Vec3d(ink.paper) + direction * (deepest / length);
    return ink;
}

bool same_ink(const Ink& a, const Ink& b) {
    // In other colours, the faint edge of a mark may fall just inside or just outside its box.
    const Size extra = a.coverage.size() - b.coverage.size();
    if (a.coverage.empty() || b.coverage.empty() || std::abs(extra.width) > 2 || std::abs(extra.height) > 2)
        return false;
    for (const int dy : {0, -1, 1}) {
        for (const int dx : {0, -1, 1}) {
            if (agree(a.coverage, b.coverage, {dx, dy})) return true;
        }
    }
    return false;
}

bool is_masked(const Ink& ink) {
    if (ink.coverage.empty()) return false;
    cv::Mat labels;
    cv::Mat_<int> stats;
    cv::Mat centres;
    const int count =
        cv::connectedComponentsWithStats(ink.coverage > 90, labels, stats, centres, 8, CV_32S, cv::CCL_WU);
    for (int i = 1; i < count; ++i) {
        const Rect box(stats(i, 0), stats(i, 1), stats(i, 2), stats(i, 3));
        // Bullets may touch, and then each is as wide as it is high.
        const double echoes = std::max(1.0, std::round(double(box.width) / (box.height + 1)));
        const Rect first(box.x, box.y, int(box.width / echoes), box.height);
        const bool round = std::abs(first.width - first.height) <= 1 + first.height / 4;
        if (box.height < 3 || box.height < ink.coverage.rows - 2 || !round) return false;
        if (std::abs(stats(i, 4) / echoes -
                     double(stats(1, 4)) / std::max(1.0, std::round(double(stats(1, 2)) / (box.height + 1)))) >
            0.3 * stats(i, 4) / echoes)
            return false;
        // A bullet and an asterisk are solid in the middle and empty in the corners, which no letter is.
        const cv::Mat glyph = ink.coverage(first);
        const Rect heart(first.width / 2 - 1 + first.width % 2, first.height / 2 - 1 + first.height % 2,
                         2 - first.width % 2, 2 - first.height % 2);
        if (cv::mean(glyph(heart))[0] < 150) return false;
        cv::Mat mirrored;
        cv::flip(glyph, mirrored, 1);
        if (cv::norm(glyph, mirrored, cv::NORM_L1) > 0.5 * cv::sum(glyph)[0]) return false;
    }
    return count > 1;
}

double contrast(const Ink& ink) { return cv::norm(cv::Vec3d(ink.colour) - cv::Vec3d(ink.paper), cv::NORM_INF) / 255; }

bool same_signal(const Ink& recorded, const Ink& live) {
    return same_hue(recorded.paper, live.paper, 26) && same_hue(recorded.colour, live.colour, 40);
}

}  // namespace stillclick
