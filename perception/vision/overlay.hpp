#pragma once

#include "perception/vision/typecase.hpp"

namespace stillclick {

/// How well a line of type lies on a mark.
struct Fit {
    Style style;
    double cost = 1;     ///< the mean error of its glyphs: a guide for the search
    double flaw = 1;     ///< the largest difference in coverage anywhere on the mark
    double noise = 1e9;  ///< the sum of the squared differences
    double usual = 1;    ///< the flaw of its median glyph
    double sound = 0;    ///< the share of its glyphs in which there is no flaw
};

/// A mark, made ready for type to be laid over it.
class Overlay {
public:
    explicit Overlay(const cv::Mat& coverage);

    /// Of the ink, in pixels.
    cv::Size2d size() const { return size_; }
    bool monochrome() const { return monochrome_; }

    /// Lays the glyphs one by one, each near where the last one puts it. Gives up once the cost is past `bound`.
    Fit lay(Typecase& type, const Line& line, const Style& style, double bound) const;

private:
    struct Placed {
        const Stamp* stamp = nullptr;
        int pen = 0;  ///< in quarters of a pixel
        int baseline = 0;
        double cost = 1e9;

        const cv::Mat_<float>& pixels() const { return stamp->phases[pen & 3]; }
        cv::Rect box() const { return {stamp->origin + cv::Point(pen >> 2, baseline), pixels().size()}; }
    };

    cv::Mat_<float> composed(const std::vector<Placed>& glyphs) const;
    void nudge(std::vector<Placed>& glyphs) const;
    Placed place(const Stamp& stamp, int least, int most, int baseline, Hinting hinting) const;
    std::vector<Placed> place_all(Typecase& type, const Line& line, const Style& style, int baseline,
                                  double bound) const;
    void judge(const std::vector<Placed>& glyphs, Fit& fit) const;

    std::array<cv::Mat_<float>, 3> tones_;  ///< as it is, and with the gamma that a toolkit may have applied undone
    cv::Mat_<float> blurred_;
    cv::Mat hidden_;      ///< where an underline was
    cv::Point2d corner_;  ///< of the ink in them
    cv::Size2d size_;
    bool monochrome_ = false;
};

}  // namespace stillclick
