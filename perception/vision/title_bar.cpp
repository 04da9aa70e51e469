#include "perception/vision/title_bar.hpp"

#include "perception/vision/frames.hpp"
#include "perception/vision/glyphs.hpp"

namespace stillclick {
namespace {

/// By how much most of a row differs from the row above it.
cv::Scalar step_to(const Image& bar, int y) {
    cv::Scalar step;
    std::vector<int> steps(bar.cols);
    for (int channel = 0; channel < 3; ++channel) {
        for (int x = 0; x < bar.cols; ++x)
            steps[x] = bar.at<cv::Vec4b>(y, x)[channel] - bar.at<cv::Vec4b>(y - 1, x)[channel];
        std::ranges::nth_element(steps, steps.begin() + bar.cols / 2);
        step[channel] = steps[bar.cols / 2];
    }
    return step;
}

Image without_gradient(const Image& bar) {
    Image flat = bar.clone();
    cv::Scalar above;
    cv::Scalar below;
    for (int y = bar.rows / 2; y > 0; --y) flat.row(y - 1) += above += step_to(bar, y);
    for (int y = bar.rows / 2 + 1; y < bar.rows; ++y) flat.row(y) += below -= step_to(bar, y);
    return flat;
}

/// The width that up to three buttons take at the right end.
int room_for_buttons(const Image& bar) { return std::min(bar.rows * 7 / 2, bar.cols / 2); }

/// The part of a bar between its icon and its buttons, where those have taller edges than letters do.
Rect room_for_title(const Image& bar) {
    const auto is_tall = [&](int x) {
        cv::Mat difference;
        cv::absdiff(bar.col(x - 1), bar.col(x), difference);
        cv::reduce(difference.reshape(1), difference, 1, cv::REDUCE_MAX);
        return cv::countNonZero(difference > 8) >= 0.6 * bar.rows;
    };
    int left = 2;
    int right = bar.cols - 2;
    for (int x = left; x < std::min(bar.rows * 5 / 4, bar.cols / 3); ++x) left = is_tall(x) ? x + 1 : left;
    for (int x = right; x > bar.cols - room_for_buttons(bar); --x) right = is_tall(x) ? x - 1 : right;
    return {left, 1, right - left, bar.rows - 2};
}

std::vector<Rect> title_marks(const Image& bar) {
    const Rect room = room_for_title(bar);
    const Layout layout = segment(bar(room));
    std::vector<Rect> marks;
    for (const Mark& mark : layout.marks) {
        const Rect box = mark.box + room.tl();
        const bool is_on_button = std::ranges::any_of(layout.panels, [&](const Panel& panel) {
            return encloses(panel.box, mark.box) && panel.box.width < room.width / 2;
        });
        const bool is_words = 2 * box.width > 3 * box.height && box.height > 6;
        if (is_words && !is_on_button && box.x < bar.cols - room_for_buttons(bar)) marks.push_back(box);
    }
    // Among an app's own buttons, the title is what stands in the middle.
    const auto is_aside = [&](const Rect& mark) { return mark.x > bar.cols / 2 || mark.br().x < bar.cols / 2; };
    if (bar.rows > tallest_plain_bar && !std::ranges::all_of(marks, is_aside)) std::erase_if(marks, is_aside);
    return marks;
}

/// How much of each pixel the text covers, if a shadow of this depth, a copy of it at this offset, lies beneath it.
/// `levels` go from 0 for paper to 1 for text. What is left below 0 is shadow that the offset does not explain.
cv::Mat1f uncovered(const cv::Mat1f& levels, float depth, Point offset) {
    cv::Mat1f coverage = levels.clone();
    for (int y = offset.y; y < levels.rows; ++y) {
        for (int x = offset.x; x < levels.cols; ++x) {
            const float ground = depth * std::clamp(coverage(Point(x, y) - offset), 0.F, 1.F);
            coverage(y, x) = (levels(y, x) - ground) / (1 - ground);
        }
    }
    return coverage;
}

/// A shadow lies on the other side of the paper's colour from its text, and eats into the text's soft edges.
Ink ink_without_shadow(const Image& bar, const Rect& mark) {
    Ink ink = ink_of(bar, mark);
    cv::Mat1f levels;
    cv::Mat pixels;
    bar(grown(mark, 1, 1) & bounds(bar)).convertTo(pixels, CV_32F);
    cv::transform(pixels, levels,
                  cv::Matx<float, 1, 5>(1, 1, 1, 0, -1.F * (ink.paper[0] + ink.paper[1] + ink.paper[2])));
    if (cv::sum(levels.mul(cv::abs(levels)))[0] < 0) levels *= -1;
    double depth = 0;
    double full = 0;
    cv::minMaxLoc(levels, &depth, &full);
    if (full <= 0 || depth > -0.15 * full) return ink;

    const auto unexplained = [](const cv::Mat1f& coverage) { return cv::norm(cv::min(coverage, 0)); };
    const cv::Mat1f aslant = uncovered(levels / full, static_cast<float>(depth / full), {1, 1});
    const cv::Mat1f below = uncovered(levels / full, static_cast<float>(depth / full), {0, 1});
    cv::Mat coverage;
    (unexplained(aslant) < unexplained(below) ? aslant : below).convertTo(coverage, CV_8U, 255);
    ink.coverage = trimmed(coverage, faint_ink).clone();
    return ink;
}

}  // namespace

std::vector<TitlePhrase> title_phrases(const Image& bar) {
    if (bar.cols < 2 * bar.rows) return {};
    const Image flat = without_gradient(bar);
    std::vector<TitlePhrase> phrases;
    for (const Rect& mark : title_marks(flat)) phrases.push_back({mark, ink_without_shadow(flat, mark)});
    return phrases;
}

}  // namespace stillclick
