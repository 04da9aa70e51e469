#include "perception/vision/overlay.hpp"

#include <opencv2/imgproc.hpp>
#include <optional>

#include "perception/vision/glyphs.hpp"

namespace stillclick {
namespace {

/// One glyph that is all wrong costs no more than this, so that the rest can still show the font.
constexpr double worst_cost = 0.5;

/// Where no difference is larger than this, the glyph is the font's own.
constexpr double sound_flaw = 0.17;

/// Ink that the glyph lacks may be its neighbour's, and counts little where the glyph has none.
double error_of(const cv::Mat_<float>& glyph, const cv::Mat_<float>& mark, Point at) {
    float error = 0;
    float energy = 0;
    for (int y = 0; y < glyph.rows; ++y) {
        const float* type = glyph[y];
        const float* ink = mark[at.y + y] + at.x;
#pragma omp simd reduction(+ : error, energy)
        for (int x = 0; x < glyph.cols; ++x) {
            const float apart = type[x] - ink[x];
            const float share = 0.04F + 3 * type[x];
            error += apart * apart * (share < 1 ? share : 1);
            energy += type[x] * type[x];
        }
    }
    return error / (energy + 0.5);
}

/// How much of its first and its last row the ink fills, by their strongest pixels.
std::pair<double, double> soft_rows(const cv::Mat& ink) {
    const auto slack = [&](int row) { return 1 - std::min(1.0, cv::norm(ink.row(row), cv::NORM_INF) / 200); };
    return {slack(0), ink.rows > 1 ? slack(ink.rows - 1) : 0};
}

}  // namespace

Overlay::Overlay(const cv::Mat& coverage) {
    const Rect box = inked_box(coverage, faint_ink);
    const int margin = 6 + coverage.rows / 4;
    cv::Mat padded;
    cv::copyMakeBorder(coverage, padded, margin, margin, margin, margin, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
    const std::array gammas{1.0, 1.45, 0.72};
    for (size_t i = 0; i < gammas.size(); ++i) {
        cv::Mat_<float> curve(1, 256);
        for (int level = 0; level < 256; ++level) curve(level) = float(std::pow(level / 255.0, gammas[i]));
        cv::LUT(padded, curve, tones_[i]);
        tones_[i] = softened(tones_[i]);
    }
    blurred_ = blurred(tones_[0]).rowRange(1, padded.rows + 1);
    cv::dilate(padded == hidden_ink, hidden_, cv::Mat::ones(1, 3, CV_8U));
    if (box.empty()) return;
    const auto [top, bottom] = soft_rows(coverage(box));
    const auto [left, right] = soft_rows(coverage(box).t());
    corner_ = {margin + box.x + left, margin + box.y + top};
    size_ = {box.width - left - right, box.height - top - bottom};
    monochrome_ = cv::countNonZero((coverage > 20) & (coverage < 220)) == 0;
}

Overlay::Placed Overlay::place(const Stamp& stamp, int least, int most, int baseline, Hinting hinting) const {
    const int stride = hinting == Hinting::monochrome ? 4 : 2;
    const cv::Mat_<float>& mark = hinting == Hinting::blurred ? blurred_ : tones_[0];
    Placed best;
    const auto consider = [&](int pen) {
        Placed glyph{&stamp, pen, baseline};
        if (glyph.pixels().empty() || !encloses(bounds(mark), glyph.box())) return;
        glyph.cost = error_of(glyph.pixels(), mark, glyph.box().tl());
        if (glyph.cost < best.cost) best = glyph;
    };
    for (int pen = (least + stride - 1) / stride * stride; pen <= most; pen += stride) consider(pen);
    if (const int near = best.pen; best.stamp && stride == 2 && hinting != Hinting::blurred) {
        consider(near - 1);
        consider(near + 1);
    }

    return best;
}

std::vector<Overlay::Placed> Overlay::place_all(Typecase& type, const Line& line, const Style& style, int baseline,
                                                double bound) const {
    // Hinting rounds each advance, and may move it by a pixel more. On a scaled screen it is rounded to larger pixels.
    const double hinted = (style.hinting == Hinting::monochrome ? 1.9 : 1.2) + 0.02 * style.pixels();
    const double slack = std::max(hinted, 0.085 * style.pixels());

    std::vector<Placed> glyphs;
    double pen = corner_.x - line.extent.x * style.pixels();
    double total = 0;
    std::optional<int> shift;  // of the second font's baseline, which a toolkit may align by its script
    for (const Sort& sort : line.sorts) {
        const int least = int(std::ceil(4 * (pen + sort.least * style.pixels() - slack)));
        const int most = int(4 * (pen + sort.most * style.pixels() + slack));
        const int row = baseline - int(std::lround(sort.rise * style.pixels()));
        const bool other = sort.face != line.sorts[0].face;
        const int reach = other && !shift ? 1 + int(style.pixels() / 16) : 0;
        const int middle = row + (other ? shift.value_or(0) : 0);
        const Stamp& stamp = type.stamp(sort, style);
        Placed glyph;
        for (int y = middle - reach; y <= middle + reach; ++y) {
            glyph = std::ranges::min(glyph, place(stamp, least, most, y, style.hinting), {}, &Placed::cost);
        }
        if (other) shift = glyph.baseline - row;
        total += glyph.cost = std::min(glyph.cost, worst_cost);
        glyphs.push_back(glyph);
        if (!glyph.stamp || total > bound * double(std::min(glyphs.size() + 3, line.sorts.size()))) return {};
        pen = glyph.pen / 4.0;
    }
    return glyphs;
}

cv::Mat_<float> Overlay::composed(const std::vector<Placed>& glyphs) const {
    cv::Mat_<float> type(tones_[0].size(), 0.0F);
    for (const Placed& glyph : glyphs) type(glyph.box()) += glyph.pixels();
    // Where two glyphs overlap, as the bars of f and t may, the ink is no darker.
    cv::min(type, 1.0, type);
    return type;
}

/// A glyph that was placed alone is drawn a little towards its neighbours' ink. Now that theirs is known, it moves
/// back.
void Overlay::nudge(std::vector<Placed>& glyphs) const {
    const cv::Mat_<float> type = composed(glyphs);
    cv::Mat_<float> rest;
    cv::scaleAdd(type, -type.dot(tones_[0]) / type.dot(type), tones_[0], rest);
    rest *= type.dot(type) / std::max(type.dot(tones_[0]), 1e-6);
    for (Placed& glyph : glyphs) {
        rest(glyph.box()) += glyph.pixels();
        const auto merit = [&](const Placed& moved) {
            if (!encloses(bounds(rest), moved.box())) return -1e9;
            return 2 * moved.pixels().dot(rest(moved.box())) - moved.pixels().dot(moved.pixels());
        };
        const auto moved = [&](int step) { return Placed{glyph.stamp, glyph.pen + step, glyph.baseline, glyph.cost}; };
        glyph = std::ranges::max({glyph, moved(-1), moved(1)}, {}, merit);
        rest(glyph.box()) -= glyph.pixels();
    }
}

void Overlay::judge(const std::vector<Placed>& glyphs, Fit& fit) const {
    const cv::Mat_<float> type = composed(glyphs);
    cv::Mat_<float> apart;
    for (const cv::Mat_<float>& tone : tones_) {
        // Coverage is scaled to the mark's strongest pixel, which in thin type is less than full ink.
        const double gain = std::clamp(type.dot(type) / std::max(type.dot(tone), 1e-6), 0.5, 1.15);
        cv::scaleAdd(tone, -gain, type, apart);
        apart.setTo(0, hidden_);
        const double noise = apart.dot(apart) / (gain * gain);
        if (noise >= fit.noise) continue;
        fit.noise = noise;
        fit.flaw = cv::norm(apart, cv::NORM_INF) / gain;
        std::vector<double> flaws;
        flaws.reserve(glyphs.size());
        for (const Placed& glyph : glyphs) {
            const Rect box = glyph.box();
            const int shared = std::max(1, box.width / 6);  // with its neighbours
            flaws.push_back(cv::norm(apart.colRange(box.x + shared, box.br().x - shared), cv::NORM_INF) / gain);
        }
        std::ranges::sort(flaws);
        fit.usual = flaws[(flaws.size() - 1) / 2];
        fit.sound = double(std::ranges::lower_bound(flaws, sound_flaw) - flaws.begin()) / double(flaws.size());
    }
}

Fit Overlay::lay(Typecase& type, const Line& line, const Style& style, double bound) const {
    Fit fit{style};
    // Hinting stretches a line at its top or at its bottom, so the baseline is reckoned from both.
    const double from_top = corner_.y - line.extent.y * style.pixels() - style.drop / 4.0;
    const double from_bottom = from_top + size_.height - line.extent.height * style.pixels();
    std::vector<Placed> best;
    const int last = int(std::floor(std::max(from_top, from_bottom) + 1.0));
    for (int baseline = int(std::ceil(std::min(from_top, from_bottom) - 1.0)); baseline <= last; ++baseline) {
        std::vector<Placed> glyphs = place_all(type, line, style, baseline, bound);
        double cost = 0;
        for (const Placed& glyph : glyphs) cost += glyph.cost / double(glyphs.size());
        if (glyphs.empty() || cost >= fit.cost) continue;
        fit.cost = cost;
        best = std::move(glyphs);
    }
    if (!best.empty() && style.hinting != Hinting::blurred &&
        (fit.cost < 0.08 || std::ranges::min(best, {}, &Placed::cost).cost < 0.015))
        judge(best, fit);
    if (fit.flaw > 0.08 && fit.flaw < 0.4) {
        nudge(best);
        judge(best, fit);
    }
    return fit;
}

}  // namespace stillclick
