#include <opencv2/imgproc.hpp>

#include "perception/vision/glyphs.hpp"
#include "perception/vision/ink.hpp"

namespace stillclick {
namespace {

/// Where a shape lies and how far it spreads, to a fraction of a pixel, which its box does not tell.
struct Pose {
    cv::Point2d centre;
    cv::Point2d spread;
    double mass = 0;
};

Pose pose_of(const cv::Mat& coverage) {
    const cv::Moments m = cv::moments(coverage);
    // Sampling adds about a twelfth of a square pixel to the variance, and leaves a line of one pixel none at all.
    const auto spread = [&](double moment) { return std::sqrt(std::max(moment / m.m00 - 0.04, 0.08)); };
    return {{m.m10 / m.m00, m.m01 / m.m00}, {spread(m.mu20), spread(m.mu02)}, m.m00};
}

/// The shape on a canvas of twice the resolution of the smaller one, centred and blurred by that one's pixel.
cv::Mat redrawn(const cv::Mat& coverage, const Pose& pose, double scale, Size canvas) {
    constexpr double softness = 0.72;
    const int margin = int(4 * scale);
    cv::Mat source;
    cv::copyMakeBorder(coverage, source, margin, margin, margin, margin, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
    source.convertTo(source, CV_32F, 1 / 255.0);
    // Its own pixels, and the interpolation, have blurred it already.
    cv::GaussianBlur(source, source, {}, std::sqrt(softness * softness * scale * scale - 0.25));
    const double step = scale / 2;
    const cv::Matx23d map(step, 0, margin + pose.centre.x - step * canvas.width / 2,  //
                          0, step, margin + pose.centre.y - step * canvas.height / 2);
    cv::Mat result;
    cv::warpAffine(source, result, map, canvas, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    return result;
}

}  // namespace

bool same_shape(const Ink& recorded, const Ink& live) {
    if (cv::countNonZero(recorded.coverage) == 0 || cv::countNonZero(live.coverage) == 0) return false;
    const bool grew = live.coverage.total() > recorded.coverage.total();
    const cv::Mat& small = grew ? recorded.coverage : live.coverage;
    const cv::Mat& large = grew ? live.coverage : recorded.coverage;
    const Pose a = pose_of(small);
    const Pose b = pose_of(large);
    const double scale = std::max(0.9, cv::norm(b.spread) / cv::norm(a.spread));
    if (std::abs(large.cols / scale - small.cols) > 2.5 || std::abs(large.rows / scale - small.rows) > 2.5)
        return false;

    const Size canvas(4 * small.cols + 8, 4 * small.rows + 8);
    const cv::Mat first = redrawn(small, a, 1, canvas);
    const cv::Mat second = redrawn(large, b, scale, canvas);
    // Thin strokes never reach full ink, so the two may have been scaled differently.
    const double gain = std::clamp(a.mass * scale * scale / b.mass, 0.9, 1.25);
    // The details of text are finer than those of an icon, and leave less of a trace.
    const bool icon = small.cols < 1.9 * small.rows && stroke_width(large) > 1.25 * scale;
    return cv::norm(first, second * gain, cv::NORM_INF) < (icon ? 0.27 : 0.14);
}

}  // namespace stillclick
