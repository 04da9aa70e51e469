#pragma once

#include <array>
#include <compare>
#include <memory>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace stillclick {

/// `blurred` is unhinted and also softened from row to row, so that it lies fairly well on any of the others.
enum class Hinting { none, slight, full, monochrome, blurred };

/// How a toolkit may thicken strokes: Qt darkens PostScript outlines, and any makes up a bold face where the font that
/// it falls back on has none.
enum class Weighting { none, darkened, emboldened };

/// The font that text is set in, and the one for the characters which that lacks.
struct Faces {
    int primary = 0;
    int fallback = 0;
    auto operator<=>(const Faces&) const = default;
};

/// All that decides the pixels of a glyph.
struct Style {
    Faces faces;
    int size = 0;  ///< of the em, in thirds of a pixel, which holds every whole point size at 96 dpi
    Hinting hinting = Hinting::none;
    int drop = 0;  ///< of the baseline, in quarters of a pixel
    Weighting weighting = Weighting::none;
    auto operator<=>(const Style&) const = default;

    double pixels() const { return size / 3.0; }
};

/// A glyph in a line of text. Lengths are in ems.
struct Sort {
    int face = 0;
    unsigned glyph = 0;
    double least = 0;  ///< from the glyph before it: toolkits differ in kerning and in the font of a space
    double most = 0;
    double rise = 0;
};

struct Line {
    std::vector<Sort> sorts;  ///< without the spaces
    double give = 0;          ///< how much narrower it is if its spaces are the other font's
    cv::Rect2d extent;        ///< of the ink, from the first glyph's origin, with y downward
};

/// A glyph as it is drawn, softened, at each quarter of a pixel to the right.
struct Stamp {
    std::array<cv::Mat_<float>, 4> phases;
    cv::Point origin;  ///< of their top left corner, from the pen
};

/// Blurs along the rows, which hides the difference between kinds of smoothing.
cv::Mat_<float> softened(const cv::Mat_<float>& coverage);

cv::Mat_<float> blurred(const cv::Mat_<float>& coverage);

/// The fonts of this machine. It opens each when it is first needed, and keeps what it has drawn.
class Typecase {
public:
    Typecase();
    ~Typecase();

    /// Fonts for the Latin letters of the text, and for the rest. Those most often used come first.
    std::vector<int> primaries(std::u32string_view text) const;
    std::vector<int> fallbacks(std::u32string_view text);
    bool covers(int face, std::u32string_view text) const;

    /// A line without sorts if a character is in neither font.
    const Line& set(const std::u32string& text, Faces faces, bool ligatures);
    const Stamp& stamp(const Sort& sort, Style style);

    /// Frees the lines and stamps if they have grown many. References to them end here.
    void tidy();

    bool can_darken(const Line& line);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace stillclick
