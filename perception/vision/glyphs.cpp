#include "perception/vision/glyphs.hpp"

#include <opencv2/imgproc.hpp>

namespace stillclick {
namespace {

/// The row under the lowest ink of a column, leaving out a bar and what is below that; 0 if it has none.
int foot(const cv::Mat_<uchar>& ink, int x, const Rect& bar) {
    int y = x >= bar.x - 1 && x <= bar.br().x ? bar.y : ink.rows;
    while (y > 0 && ink(y - 1, x) <= half_ink) --y;
    return y;
}

/// An underline lies just under the baseline, below letters that stand on that baseline.
bool is_underline(const cv::Mat_<uchar>& ink, const Rect& bar, bool may_touch) {
    std::vector<int> over;
    std::vector<int> all;
    for (int x = 0; x < ink.cols; ++x) {
        const int y = foot(ink, x, bar);
        const bool same_line = bar.width > ink.rows && y == bar.br().y;
        if (y > 0 && !same_line) all.push_back(y);
        if (y > 0 && x >= bar.x && x < bar.br().x) over.push_back(y);
    }
    const bool long_enough = bar.width > 1.5 * ink.rows || std::ssize(all) >= std::ssize(over) + ink.rows / 2;
    if (over.empty() || all.empty() || !long_enough) return false;
    std::ranges::sort(all);
    const int baseline = all[all.size() * 3 / 5];
    const int clearance = bar.y - baseline;
    const bool stands = std::ranges::max(over) >= baseline && std::ssize(over) * 3 >= bar.width;
    return stands && clearance >= (may_touch ? 0 : 1) && clearance <= 2 + baseline / 8;
}

/// The run of one level that starts at a pixel, as thick as it stays level.
Rect bar_at(const cv::Mat_<uchar>& ink, int x, int y) {
    const auto level = [&](int column, int row) { return std::abs(ink(row, column) - ink(row, x)) <= 6; };
    Rect bar(x, y, 1, 1);
    while (bar.br().x < ink.cols && level(bar.br().x, y)) ++bar.width;
    for (int row = y + 1; row < ink.rows && ink(row, x) > faint_ink; ++row, ++bar.height) {
        if (!level(bar.br().x - 1, row) || !level(x + bar.width / 2, row)) break;
    }
    return bar;
}

int count_ink(const cv::Mat_<uchar>& ink, const Rect& area) {
    const Rect part = area & bounds(ink);
    return part.empty() ? 0 : cv::countNonZero(ink(part) > faint_ink);
}

void erase_bar(cv::Mat_<uchar>& ink, const Rect& bar) {
    for (int x = bar.x; x < bar.br().x; ++x) {
        const bool crossed = count_ink(ink, {x - 1, bar.y - 1, 3, 1}) + count_ink(ink, {x - 1, bar.br().y, 3, 1}) > 0;
        ink(Rect(x, bar.y, 1, bar.height)).setTo(crossed ? hidden_ink : 0);
    }
}

/// Returns how much of the row it has blanked.
int erase_in_row(cv::Mat_<uchar>& ink, int y) {
    int erased = 0;
    for (int x = 0; x < ink.cols; ++x) {
        if (ink(y, x) <= faint_ink) continue;
        const Rect bar = bar_at(ink, x, y);
        if (bar.width < 3 || bar.height > 2 + ink.rows / 16) continue;
        x = bar.br().x - 1;
        // The tail of a g or a j is level too, but is joined to its letter, is fully inked and has nothing under it.
        const Rect whole = Rect(bar.x - 1, y, bar.width + 2, bar.height + 1) & bounds(ink);
        const bool apart = count_ink(ink, grown(whole, 1, 1)) == count_ink(ink, whole);
        const bool wide = bar.width >= std::max(5.0, 0.35 * ink.rows);
        const bool blurred = wide && bar.height >= 2 && ink(y, x) < 200;
        const int below = count_ink(ink, {bar.x, bar.br().y, bar.width, 1});
        const bool crossed =
            wide && ink(y - 1, bar.x) <= faint_ink && ink(y - 1, x) <= faint_ink && below > 0 && below * 3 <= bar.width;

        const bool likely = apart || blurred || crossed || bar.width > 1.5 * ink.rows;
        if (!likely || !is_underline(ink, bar, blurred)) continue;
        erase_bar(ink, apart ? whole : bar);
        erased += bar.width;
    }
    return erased;
}

}  // namespace

Rect inked_box(const cv::Mat& coverage, int level) {
    Rect box;
    for (const Rect& glyph : glyph_boxes(coverage, level)) box |= glyph;
    return box;
}

cv::Mat trimmed(const cv::Mat& coverage, int level) { return coverage(inked_box(coverage, level)); }

std::vector<Rect> glyph_boxes(const cv::Mat& coverage, int level) {
    std::vector<Rect> boxes;
    for (int x = 0; x < coverage.cols; ++x) {
        int top = 0;
        int bottom = coverage.rows;
        while (top < bottom && coverage.at<uchar>(top, x) <= level) ++top;
        while (top < bottom && coverage.at<uchar>(bottom - 1, x) <= level) --bottom;
        if (top == bottom) continue;
        if (boxes.empty() || boxes.back().br().x < x) boxes.emplace_back();
        boxes.back() |= Rect(x, top, 1, bottom - top);
    }
    return boxes;
}

std::vector<Rect> connected_parts(const cv::Mat& mask, int connectivity) {
    cv::Mat_<int> labels;
    std::vector<Rect> parts(cv::connectedComponents(mask, labels, connectivity, CV_32S, cv::CCL_WU) - 1);
    for (int y = 0; y < labels.rows; ++y) {
        for (int x = 0; x < labels.cols; ++x) {
            if (labels(y, x) > 0) parts[labels(y, x) - 1] |= Rect(x, y, 1, 1);
        }
    }
    return parts;
}

double stroke_width(const cv::Mat& coverage) {
    cv::Mat padded;
    cv::copyMakeBorder(coverage, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
    const Rect inner(0, 0, padded.cols - 1, padded.rows - 1);
    const double outline = cv::norm(padded(inner), padded(inner + Point(1, 0)), cv::NORM_L1) +
                           cv::norm(padded(inner), padded(inner + Point(0, 1)), cv::NORM_L1);
    return 2 * cv::sum(padded)[0] / std::max(outline, 1.0);
}

void erase_underlines(cv::Mat& coverage) {
    cv::Mat_<uchar> ink = coverage;
    if (ink.rows < 8 || ink.cols < 1.2 * ink.rows) return;
    for (int y = ink.rows * 2 / 3; y < ink.rows; ++y) {
        // A link's underline is broken around descenders, into stretches too short to be told one by one.
        if (erase_in_row(ink, y) > 1.5 * ink.rows) erase_bar(ink, {0, y, ink.cols, 1});
    }
}

}  // namespace stillclick
