#include "platform/atspi/fit.hpp"

#include <cmath>

namespace stillclick::atspi {
namespace {

/// Borders and padding explain a difference of up to this many pixels. Past it, two figures simply disagree.
constexpr double slack = 48;
/// An odd scale can be made to match any width, so it has to do clearly better than the usual ones.
constexpr double odd_scale_handicap = 0.02;

struct Span {
    double start;
    double length;
    double end() const { return start + length; }
};

double disagreement(double a, double b) { return std::min(std::abs(a - b) / slack, 1.0); }

double error_along(Span reported, Span real, bool positioned) {
    const double length = disagreement(reported.length, real.length);
    if (!positioned) return length;
    return (length + std::min(disagreement(reported.start, real.start), disagreement(reported.end(), real.end()))) / 2;
}

double shift_along(Span reported, Span real, bool positioned, double scale) {
    const double at_start = real.start - reported.start;
    const double at_end = real.end() - reported.end();
    const bool same_length = disagreement(reported.length, real.length) < 1;
    if (positioned && (!same_length || std::min(std::abs(at_start), std::abs(at_end)) <= 2 * scale)) return 0;
    // The edge of the screen may have cut the window short; a border is as wide on one side as on the other.
    if (reported.length > real.length + scale) return real.start <= 0 ? at_end : at_start;
    return (at_start + at_end) / 2;
}

Fit fit_at(double scale, const cv::Rect2d& reported, bool positioned, const Rect& real) {
    const Span across{reported.x * scale, reported.width * scale};
    const Span down{reported.y * scale, reported.height * scale};
    const cv::Rect2d box = real;
    return {
        scale,
        {shift_along(across, {box.x, box.width}, positioned, scale),
         shift_along(down, {box.y, box.height}, positioned, scale)},
        (error_along(across, {box.x, box.width}, positioned) + error_along(down, {box.y, box.height}, positioned)) / 2};
}

}  // namespace

Fit fit(const cv::Rect2d& reported, bool positioned, const Window& window) {
    Fit best = fit_at(1, reported, positioned, window.box);
    const auto consider = [&](double scale, const Rect& real, double handicap) {
        Fit other = fit_at(scale, reported, positioned, real);
        other.error += handicap;
        if (other.error < best.error) best = other;
    };
    for (const Rect& real : {window.box, window.outer}) {
        // The one toolkit without positions scales by whole numbers only.
        for (int quarters = 4; quarters <= 16; quarters += positioned ? 1 : 4) consider(quarters / 4.0, real, 0);
        if (positioned && !reported.empty()) consider(real.width / reported.width, real, odd_scale_handicap);
    }
    best.offset -= cv::Point2d(window.box.tl());
    return best;
}

}  // namespace stillclick::atspi
