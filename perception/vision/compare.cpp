#include "perception/vision/compare.hpp"

#include <cstring>
#include <opencv2/imgproc.hpp>

#include "perception/vision/colour.hpp"

namespace stillclick {
namespace {

/// Differences in squares of this side that touch are one.
constexpr int cell = 8;

/// 255 where two images of one size differ outside the masks.
cv::Mat differing(const Image& a, const Image& b, const std::vector<Rect>& masks) {
    const auto whole = [](const Image& image) { return cv::Mat(image.size(), CV_32S, image.data, image.step); };
    cv::Mat differs = whole(a) != whole(b);
    for (const Rect& mask : masks) differs(mask & bounds(a)).setTo(0);
    return differs;
}

/// The place in a patch where its colour changes most often in a row, so that flat areas are turned down at once.
Point busiest(const Image& patch) {
    Point best;
    int most = 0;
    for (int y = 0; y < patch.rows; ++y) {
        const auto* row = patch.ptr<Pixel>(y);
        int changes = 0;
        int last = 0;
        for (int x = 1; x < patch.cols; ++x) {
            if (row[x] == row[x - 1]) continue;
            changes += 1;
            if (row[x] != row[0]) last = x;
        }
        if (changes > most) best = {last, y};
        most = std::max(most, changes);
    }
    return best;
}

}  // namespace

std::vector<Rect> differences(const Image& a, const Image& b, const std::vector<Rect>& masks) {
    CV_Assert(a.size() == b.size());
    int top = 0;
    int bottom = a.rows;
    while (top < bottom && equal_row(a, b, top)) ++top;
    while (top < bottom && equal_row(a, b, bottom - 1)) --bottom;
    if (top == bottom) return {};

    std::vector<Rect> shifted = masks;
    for (Rect& mask : shifted) mask.y -= top;
    const cv::Mat differs = differing(a.rowRange(top, bottom), b.rowRange(top, bottom), shifted);
    cv::Mat_<uchar> cells(differs.rows / cell + 1, differs.cols / cell + 1, uchar(0));
    std::vector<Rect> parts(cells.total());
    for (int y = 0; y < differs.rows; ++y) {
        const uchar* row = differs.ptr(y);
        const uchar* end = row + differs.cols;
        for (const uchar* at = row; (at = static_cast<const uchar*>(std::memchr(at, 255, end - at))); ++at) {
            const int x = int(at - row);
            cells(y / cell, x / cell) = 1;
            parts[y / cell * cells.cols + x / cell] |= Rect(x, top + y, 1, 1);
        }
    }
    cv::Mat_<int> labels;
    std::vector<Rect> boxes(cv::connectedComponents(cells, labels, 8, CV_32S, cv::CCL_WU) - 1);
    for (int i = 0; i < std::ssize(parts); ++i) {
        if (labels(i) > 0) boxes[labels(i) - 1] |= parts[i];
    }
    return boxes;
}

bool same_strokes(const Image& a, const Image& b, const Rect& line) {
    if (!encloses(bounds(a), line) || !encloses(bounds(b), line)) return false;
    constexpr int plain_ink = 4 * faintest_ink;
    const int above = std::max(0, line.y - 1);
    int differing = 0;
    for (int x = line.x; x < line.br().x; ++x) {
        int in_column = 0;
        for (int y = line.y; y < line.br().y; ++y) {
            const int in_a = distance(pixel_at(a, x, y), pixel_at(a, x, above));
            const int in_b = distance(pixel_at(b, x, y), pixel_at(b, x, above));
            in_column += std::max(in_a, in_b) > plain_ink && std::min(in_a, in_b) < faintest_ink ? 1 : 0;
        }
        const auto has_caret = [&](const Image& image) {
            const int side = x > line.x ? x - 2 : x + 2;
            return side >= 0 && side < image.cols &&
                   distance(pixel_at(image, x, above), pixel_at(image, side, above)) > plain_ink &&
                   distance(pixel_at(image, x, above), pixel_at(image, x, centre(line).y)) < faintest_ink;
        };
        if (!has_caret(a) && !has_caret(b)) differing += in_column;
    }
    return differing <= 1;
}

Image draw_difference(const Image& baseline, const Image& live, const std::vector<Rect>& masks) {
    const cv::Scalar red(0, 0, 255, 255);
    Image picture(std::max(baseline.rows, live.rows), std::max(baseline.cols, live.cols), CV_8UC4, red);
    const Rect shared = bounds(baseline) & bounds(live);
    if (shared.empty()) return picture;
    live(shared).convertTo(picture(shared), CV_8UC4, 0.25, 0.75 * 255);
    picture(shared).setTo(red, differing(baseline(shared), live(shared), masks));
    return picture;
}

std::vector<Rect> find_exact(const Image& image, const Image& patch) {
    std::vector<Rect> places;
    if (patch.empty()) return places;
    const Point key = busiest(patch);
    const Pixel wanted = pixel_at(patch, key.x, key.y);
    const auto* key_row = patch.ptr<Pixel>(key.y);
    for (int y = 0; y + patch.rows <= image.rows; ++y) {
        const auto* row = image.ptr<Pixel>(y + key.y);
        for (int x = 0; x + patch.cols <= image.cols; ++x) {
            if (row[x + key.x] != wanted || std::memcmp(row + x, key_row, patch.cols * sizeof(Pixel)) != 0) continue;
            const Rect place({x, y}, patch.size());
            if (equal_pixels(image(place), patch)) places.push_back(place);
        }
    }
    return places;
}

}  // namespace stillclick
