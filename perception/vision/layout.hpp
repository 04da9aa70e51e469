#pragma once

#include <vector>

#include "base/image.hpp"

namespace stillclick {

/// Blue, green, red.
using Colour = cv::Vec3b;

/// One phrase on one line, or one icon: a label, a cell, a menu's title.
struct Mark {
    Rect box;  ///< tight around its ink
};

/// Something with an outline or a fill of its own: a button, a field, a list, a canvas, a highlighted row.
struct Panel {
    Rect box;
    Colour fill;
};

/// The indicator of a check box, radio button or switch. It is not part of any mark or panel.
struct Toggle {
    Rect box;
    bool on = false;
};

/// The things that a picture of a window shows. Borders, rules, focus rings and carets belong to no mark, so a mark is
/// the same whether or not its widget is hovered or focused.
struct Layout {
    std::vector<Mark> marks;  ///< in reading order
    std::vector<Panel> panels;
    std::vector<Toggle> toggles;
    std::vector<Rect> carets;  ///< text cursors, as a bar or a block
};

Layout segment(const Image& image);

}  // namespace stillclick
