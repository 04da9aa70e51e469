#include "perception/vision/ink.hpp"

#include <cmath>
#include <numbers>
#include <span>

#include "perception/vision/glyphs.hpp"
#include "perception/vision/pieces.hpp"

namespace stillclick {
namespace {

/// Green counts most because, under subpixel smoothing, it is the channel that lies where the pixel does.
template <class Number>
Number weighted(Number blue, Number green, Number red) {
    return std::abs(blue) + 6 * std::abs(green) + std::abs(red);
}

/// How far each pixel is from the paper; negative where it is lighter.
cv::Mat_<short> depths(const Image& image, Pixel paper) {
    cv::Mat_<short> depth(image.size(), 0);
    for (int y = 0; y < image.rows; ++y) {
        for (int x = 0; x < image.cols; ++x) {
            const Pixel pixel = pixel_at(image, x, y);
            if (distance(pixel, paper) <= 2 * smooth_step) continue;
            const cv::Vec3i apart = cv::Vec3i(colour_of(paper)) - cv::Vec3i(colour_of(pixel));
            const int sign = apart[0] + 6 * apart[1] + apart[2] < 0 ? -1 : 1;
            depth(y, x) = short(sign * weighted(apart[0], apart[1], apart[2]));
        }
    }
    return depth;
}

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

/// Gives full ink to each word that has a colour of its own, as a number in highlighted code has.
void even_out_words(const Image& image, const Rect& area, const Colour& paper, cv::Mat& coverage) {
    if (area.width < 3 * area.height) return;
    std::vector<Rect> words;
    for (const Rect& glyph : glyph_boxes(coverage, faint_ink)) {
        if (words.empty() || 3 * gap(words.back(), glyph).x >= area.height) words.emplace_back();
        words.back() |= Rect(glyph.x, 0, glyph.width, area.height);
    }
    const auto peak_of = [&](const Rect& word) { return cv::norm(coverage(word), cv::NORM_INF); };
    const auto tint_of = [&](const Rect& word) {
        return cv::normalize(mean_direction(image, word + area.tl(), paper));
    };
    if (words.size() < 2) return;
    const cv::Vec3d strongest = tint_of(std::ranges::max(words, {}, peak_of));
    constexpr double same_tint = 0.97;
    for (const Rect& word : words) {
        const double peak = peak_of(word);
        if (peak >= half_ink && word.width > area.height / 2 && tint_of(word).dot(strongest) < same_tint)
            coverage(word) *= 255 / peak;
    }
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
            const int first = at(a, {x, y});
            const int second = at(b, Point(x, y) - shift);
            if (std::abs(first - second) > tolerance && first != hidden_ink && second != hidden_ink) return false;
        }
    }
    return true;
}

/// A bullet and an asterisk are round, of one piece, solid in the middle and the same in a mirror. Unlike a plus they
/// have ink off their axes, and unlike an x on them.
bool is_echo(const cv::Mat_<uchar>& glyph) {
    const int width = glyph.cols;
    const int height = glyph.rows;
    if (std::abs(width - height) > 1 + height / 5) return false;
    cv::Mat paper;
    cv::copyMakeBorder(glyph <= half_ink, paper, 1, 1, 1, 1, cv::BORDER_CONSTANT, 255);
    if (connected_parts(paper, 8).size() > 1 || connected_parts(glyph > faint_ink, 8).size() > 1) return false;
    const double mass = cv::sum(glyph)[0];
    const Size quarter(width / 3, height / 3);
    const Rect heart(Point((width - 1) / 2, (height - 1) / 2), Point(width / 2 + 1, height / 2 + 1));
    cv::Mat mirrored;
    cv::flip(glyph, mirrored, 1);
    const bool off_axes = cv::sum(glyph(Rect(Point(0, height - quarter.height), quarter)))[0] > 0.02 * mass ||
                          mass > 0.62 * 255 * width * height;
    const bool on_axis = std::max({glyph(0, width / 2), glyph(0, (width - 1) / 2), glyph(height / 2, 0)}) > 80;
    const bool square = height > 5 && mass > 0.9 * 255 * width * height;
    return cv::mean(glyph(heart))[0] > 140 && off_axes && on_axis && !square &&
           cv::norm(glyph, mirrored, cv::NORM_L1) < 0.6 * mass;
}

/// Asterisks may touch or be lopsided, and a caret may hide some of the last. The line still repeats itself.
bool is_chain_of_echoes(const cv::Mat& line) {
    for (int pitch = line.rows * 2 / 3 + 1; pitch <= 2 * line.rows && 3 * pitch <= line.cols + 2; ++pitch) {
        const cv::Mat head = line.colRange(1, line.cols - pitch - 2);
        const cv::Mat next = line.colRange(1 + pitch, line.cols - 2);
        if (cv::norm(head, next, cv::NORM_L1) > 0.1 * cv::sum(head)[0]) continue;
        for (int start = 1; start <= pitch; ++start) {
            if (is_echo(line.colRange(start, start + pitch).clone())) return true;
        }
    }
    return false;
}

}  // namespace

Ink ink_of(const Image& image, const Rect& box) {
    const Rect area = box & bounds(image);
    if (area.empty()) return {};
    const Pixel paper = paper_around(image, area);
    Ink ink{.colour = colour_of(paper), .paper = colour_of(paper)};
    cv::Mat_<short> depth = depths(image(area), paper);
    for (int x = 0; x < area.width; ++x) {
        if (is_crossed(image, area, area.x + x, paper)) depth.col(x).setTo(0);
    }
    const auto [lightest, darkest] = std::minmax_element(depth[0], depth[0] + depth.total());
    const int sign = *darkest >= -*lightest ? 1 : -1;
    const double deepest = std::max({1, int(*darkest), -*lightest});
    // A faint shadow or gleam, on the other side of the paper's tone, is not ink.
    for (short& level : std::span(depth[0], depth.total()))
        level = short(level * sign > 0 || std::abs(level) > 0.35 * deepest ? std::abs(level) : 0);
    depth.convertTo(ink.coverage, CV_8U, 255 / deepest);
    even_out_words(image, area, ink.paper, ink.coverage);
    ink.coverage.setTo(0, ink.coverage == hidden_ink);
    erase_underlines(ink.coverage);
    const cv::Vec3d direction = mean_direction(image, area, ink.paper);
    const double length = weighted(direction[0], direction[1], direction[2]);
    if (length > 0) ink.colour = cv::Vec3d(ink.paper) + direction * (deepest / length);
    return ink;
}

bool same_ink(const Ink& a, const Ink& b) {
    // In other colours, the faint edge of a mark may fall just inside or just outside its box; and an
    // underline makes the box taller.
    const Size extra = a.coverage.size() - b.coverage.size();
    if (a.coverage.empty() || b.coverage.empty() || std::abs(extra.width) > 2 || std::abs(extra.height) > 4)
        return false;
    for (const int dy : {0, -1, 1}) {
        for (const int dx : {0, -1, 1}) {
            if (agree(a.coverage, b.coverage, {dx, dy})) return true;
        }
    }
    return false;
}

bool is_masked(const Ink& ink) {
    const cv::Mat line = trimmed(ink.coverage, half_ink);
    if (line.rows < 3) return false;
    if (is_chain_of_echoes(line)) return true;
    const std::vector<Rect> echoes = glyph_boxes(line, half_ink);
    const double mass = cv::sum(line)[0] / double(echoes.size());
    return std::ranges::all_of(echoes, [&](const Rect& box) {
        const cv::Mat echo = line(box);
        return box.height >= line.rows - 1 && std::abs(cv::sum(echo)[0] - mass) < 0.35 * mass && is_echo(echo);
    });
}

double contrast(const Ink& ink) { return cv::norm(cv::Vec3d(ink.colour) - cv::Vec3d(ink.paper), cv::NORM_INF) / 255; }

bool same_signal(const Ink& recorded, const Ink& live) {
    // Thin white strokes never cover a pixel, and keep some of their paper's colour.
    const auto is_pale = [](const Ink& ink) {
        return chroma(ink.paper) > 2 * chroma(ink.colour) &&
               (chroma(ink.colour) < 40 || same_hue(ink.colour, ink.paper, 26));
    };
    return same_hue(recorded.paper, live.paper, 26) &&
           (same_hue(recorded.colour, live.colour, 40) || (is_pale(recorded) && is_pale(live)));
}

}  // namespace stillclick
