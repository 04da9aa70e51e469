#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "perception/vision/overlay.hpp"

namespace stillclick {

enum class Verdict {
    unlike,   ///< no font makes the text look anything like the mark
    open,     ///< it is alike, but the mark's font is not on this machine
    refuted,  ///< the font is found, and a glyph differs
    proven,
};

/// Proves what a mark says by setting that text in the machine's own fonts until one gives the mark's pixels.
class Prover {
public:
    /// `checkpoint` is called before each try of a font.
    explicit Prover(std::function<void()> checkpoint) : checkpoint_(std::move(checkpoint)) {}

    Verdict prove(const cv::Mat& coverage, const std::u32string& text);

    /// Whether text that is proven is also the only one to give these pixels: in some fonts I and l are one glyph.
    bool is_only_reading(const cv::Mat& coverage, const std::u32string& text);

    /// The text that is proven, and the only reading, once lookalikes in this one are put right.
    std::optional<std::u32string> mended(const cv::Mat& coverage, std::u32string text);

    /// The one character that the mark is, in a style that other text has shown. OCR is poor at these.
    std::optional<char32_t> lone_character(const cv::Mat& coverage);

    /// Whether the text gives the mark in a style that has been proven before.
    bool fits_familiar_style(const cv::Mat& coverage, const std::u32string& text);

    bool knows_a_style() const { return !recent_.empty(); }

private:
    Fit best_fit(const Overlay& mark, const std::u32string& text);
    Fit fit_in(const Overlay& mark, const std::u32string& text, const Style& style);
    /// The least noise that a text with one lookalike character leaves.
    double rival_noise(const Overlay& mark, const std::u32string& text, const Fit& fit);

    void remember(const Style& style);

    std::function<void()> checkpoint_;
    Typecase type_;
    std::deque<Style> recent_;  ///< styles that gave proofs, the latest first
};

}  // namespace stillclick
