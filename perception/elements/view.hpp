#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "perception/vision/ink.hpp"

namespace stillclick {

/// The pixels of one window, live or recorded, and what is in them. Nothing is worked out until it is asked for.
class View {
public:
    explicit View(Image pixels) : pixels_(std::move(pixels)) {}

    const Image& pixels() const { return pixels_; }
    Rect whole() const { return bounds(pixels_); }
    const Layout& layout() const;
    /// Whether the other has the same pixels. If so, its layout serves for this one too.
    bool is_copy_of(const View& other) const;
    Ink ink(const Rect& box) const;

    /// The marks that have these glyphs, in this font and size.
    std::vector<Rect> marks_like(const Ink& ink) const;
    std::vector<Rect> marks_in(const Rect& box) const;
    /// The connected shapes within the box that differ from its commonest colour by more than `faintest`.
    std::vector<Rect> figures_in(const Rect& box, int faintest) const;
    /// The smallest panel around the box.
    std::optional<Panel> panel_around(const Rect& box) const;

    /// The commonest colour in the box.
    Colour main_colour(const Rect& box) const;
    /// The contrast of this window's ordinary, enabled text.
    double ordinary_contrast() const;
    /// The height of a typical mark.
    int line_height() const;
    /// Whether the box is no taller than a control with one line of text.
    bool is_one_line(const Rect& box) const { return box.height <= 5 * line_height(); }

private:
    Image pixels_;
    mutable std::once_flag segmented_;
    mutable Layout layout_;
    mutable std::atomic<int> line_height_ = 0;
    mutable std::mutex inking_;
    mutable std::map<std::array<int, 4>, Ink> inks_;
};

using SharedView = std::shared_ptr<const View>;

/// The largest difference in any channel.
int colour_distance(const Colour& a, const Colour& b);

/// Whether the two boxes are one, give or take the pixel or two by which smoothing moves an edge.
bool same_place(const Rect& a, const Rect& b);

/// The pixels that must stay for a mark to be the same: its own, and those that a longer text would reach into.
Rect footprint(const Rect& mark, const View& view);

/// Whether both views hold the box, with equal pixels in it.
bool equal_in(const View& a, const View& b, const Rect& box);

/// Whether every mark of each view, outside the masks, has one in its place in the other.
bool same_arrangement(const View& a, const View& b, const std::vector<Rect>& masks);

/// Whether the two show the same text, icons and ticks in the same places, outside the masks. Hover, selection, focus
/// and carets may differ.
bool same_content(const View& a, const View& b, const std::vector<Rect>& masks);

/// How much larger the text is in the view than in the recorded one.
double text_scale(const View& recorded, const View& view);

/// Whether most of both has one colour.
bool same_theme(const View& a, const View& b);

/// Whether the mark is too small to be text or an icon, as the dots of a grid are.
inline bool is_speck(const Rect& mark) { return std::max(mark.width, mark.height) < 4; }

/// Whether a change of this size could be a text cursor, as a bar or as a terminal's block.
bool caret_sized(const Rect& box);

bool overlaps_any(const std::vector<Rect>& boxes, const Rect& box);

}  // namespace stillclick
