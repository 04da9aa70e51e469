#pragma once

#include <string>

#include "perception/vision/layout.hpp"

namespace stillclick::corpus {

enum class Smoothing { grey, subpixel, none };

struct Theme {
    const char* name;
    Colour paper;
    Colour text;
};

/// How a desktop draws things.
struct Look {
    std::string font;  ///< families, as Pango takes them: one for Latin, one for Chinese
    bool bold = false;
    double points = 10;
    double scale = 1;
    Theme theme;
    Smoothing smoothing = Smoothing::grey;
    int hinting = 0;  ///< none, slight or full

    std::string describe() const;
};

/// What is drawn: text, or else the symbolic icon in a file.
struct Subject {
    std::string text;
    std::string icon;
    bool mirrored = false;
    double opacity = 1;
    Colour signal;              ///< black for the theme's own colour
    bool signal_fills = false;  ///< whether the signal colours the paper rather than the ink

    std::string describe() const;
};

/// The subject, with a margin of paper around it.
Image render(const Subject& subject, const Look& look);

bool font_is_installed(const std::string& family);

}  // namespace stillclick::corpus
