#include "perception/elements/view.hpp"

#include <opencv2/imgproc.hpp>

#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

template <class Value>
Value quantile(std::vector<Value> values, double share) {
    const auto place = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
}

std::vector<Rect> marks_outside(const View& view, const std::vector<Rect>& masks) {
    std::vector<Rect> found;
    for (const Mark& mark : view.layout().marks) {
        const auto hides = [&](const Rect& mask) { return !caret_sized(mask) && overlaps(mask, mark.box); };
        if (!is_speck(mark.box) && std::ranges::none_of(masks, hides)) found.push_back(mark.box);
    }
    return found;
}

}  // namespace

const Layout& View::layout() const {
    std::call_once(segmented_, [this] { layout_ = segment(pixels_); });
    return layout_;
}

bool View::is_copy_of(const View& other) const {
    if (this == &other) return true;
    if (!equal_pixels(pixels_, other.pixels_)) return false;
    const Layout& known = other.layout();
    std::call_once(segmented_, [&] { layout_ = known; });
    return true;
}

Ink View::ink(const Rect& box) const {
    const std::scoped_lock lock(inking_);
    const auto [known, is_new] = inks_.try_emplace({box.x, box.y, box.width, box.height});
    if (is_new) known->second = ink_of(pixels_, box);
    return known->second;
}

std::vector<Rect> View::marks_like(const Ink& wanted) const {
    std::vector<Rect> found;
    for (const Mark& mark : layout().marks) {
        if (same_place({mark.box.tl(), wanted.coverage.size()}, mark.box) && same_ink(wanted, ink(mark.box))) {
            found.push_back(mark.box);
        }
    }
    return found;
}

std::vector<Rect> View::marks_in(const Rect& box) const {
    std::vector<Rect> found;
    for (const Mark& mark : layout().marks) {
        if (encloses(box, mark.box)) found.push_back(mark.box);
    }
    return found;
}

std::vector<Rect> View::figures_in(const Rect& box, int faintest) const {
    const Colour paper = main_colour(box);
    const cv::Scalar around(paper[0], paper[1], paper[2], 255);
    cv::Mat plain;
    cv::inRange(pixels_(box), around - cv::Scalar::all(faintest), around + cv::Scalar::all(faintest), plain);
    cv::Mat labels;
    cv::Mat_<int> pieces;
    cv::Mat centres;
    std::vector<Rect> found;
    for (int piece = cv::connectedComponentsWithStats(~plain, labels, pieces, centres) - 1; piece > 0; --piece) {
        const Rect figure = Rect(pieces(piece, 0), pieces(piece, 1), pieces(piece, 2), pieces(piece, 3)) + box.tl();
        if (encloses(grown(box, -1, -1), figure)) found.push_back(figure);
    }
    return found;
}

std::optional<Panel> View::panel_around(const Rect& box) const {
    std::optional<Panel> smallest;
    for (const Panel& panel : layout().panels) {
        if (encloses(panel.box, box) && (!smallest || panel.box.area() < smallest->box.area())) smallest = panel;
    }
    return smallest;
}

Colour View::main_colour(const Rect& box) const {
    constexpr int samples = 16;
    const Rect area = box & whole();
    if (area.empty()) return {};
    std::map<std::array<uchar, 3>, int> counts;
    for (int row = 0; row < samples; ++row) {
        for (int column = 0; column < samples; ++column) {
            const auto& pixel = pixels_.at<cv::Vec4b>(area.y + (2 * row + 1) * area.height / (2 * samples),
                                                      area.x + (2 * column + 1) * area.width / (2 * samples));
            ++counts[{pixel[0], pixel[1], pixel[2]}];
        }
    }
    return Colour(std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first.data());
}

double View::ordinary_contrast() const {
    constexpr size_t most_samples = 48;
    const auto& marks = layout().marks;
    if (marks.empty()) return 1;
    std::vector<double> contrasts;
    for (size_t index = 0; index < marks.size(); index += 1 + marks.size() / most_samples) {
        contrasts.push_back(contrast(ink(marks[index].box)));
    }
    return quantile(contrasts, 0.7);
}

int View::line_height() const {
    constexpr int usual = 12;
    if (line_height_ != 0) return line_height_;
    std::vector<int> heights;
    for (const Mark& mark : layout().marks) {
        if (!is_speck(mark.box)) heights.push_back(mark.box.height);
    }
    return line_height_ = heights.empty() ? usual : std::max(usual / 2, quantile(heights, 0.5));
}

double text_scale(const View& recorded, const View& view) {
    // Marks are of two heights, with a descender and without, and their median jumps from one to the other.
    const auto mean_height = [](const View& of) {
        double sum = 0;
        int count = 0;
        for (const Mark& mark : of.layout().marks) {
            const bool is_usual = 2 * mark.box.height > of.line_height() && mark.box.height < 2 * of.line_height();
            if (!is_usual || mark.box.width < 2 * mark.box.height) continue;
            sum += mark.box.height;
            ++count;
        }
        return count > 0 ? sum / count : of.line_height();
    };
    return mean_height(view) / mean_height(recorded);
}

int colour_distance(const Colour& a, const Colour& b) {
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

bool same_place(const Rect& a, const Rect& b) { return encloses(grown(a, 2, 2), b) && encloses(grown(b, 2, 2), a); }

Rect footprint(const Rect& mark, const View& view) {
    constexpr int beside_an_icon = 16;
    const int reach = std::max(6, mark.width > 2 * mark.height ? mark.height : std::min(mark.height, beside_an_icon));
    return grown(mark, reach, 2) & view.whole();
}

bool equal_in(const View& a, const View& b, const Rect& box) {
    if (!encloses(a.whole(), box) || !encloses(b.whole(), box)) return false;
    return &a == &b || equal_pixels(a.pixels()(box), b.pixels()(box));
}

bool same_arrangement(const View& a, const View& b, const std::vector<Rect>& masks) {
    return a.whole() == b.whole() && std::ranges::equal(marks_outside(a, masks), marks_outside(b, masks), same_place);
}

bool same_content(const View& a, const View& b, const std::vector<Rect>& masks) {
    if (a.whole() != b.whole()) return false;
    const auto is_kept = [&](const View& from, const View& to) {
        const auto has_mark = [&](const Rect& mark) {
            return equal_in(from, to, mark) || same_ink(from.ink(mark), to.ink(mark)) ||
                   overlaps_any(to.marks_like(from.ink(mark)), mark);
        };
        const auto has_toggle = [&](const Toggle& toggle) {
            return equal_in(from, to, toggle.box) || std::ranges::any_of(to.layout().toggles, [&](const Toggle& other) {
                       return overlaps(other.box, toggle.box) && other.on == toggle.on;
                   });
        };
        return std::ranges::all_of(marks_outside(from, masks), has_mark) &&
               std::ranges::all_of(from.layout().toggles, has_toggle);
    };
    return a.is_copy_of(b) || (is_kept(a, b) && is_kept(b, a));
}

bool same_theme(const View& a, const View& b) {
    return colour_distance(a.main_colour(a.whole()), b.main_colour(b.whole())) <= 6;
}

bool caret_sized(const Rect& box) { return box.height <= 64 && 3 * box.width <= 2 * box.height; }

bool overlaps_any(const std::vector<Rect>& boxes, const Rect& box) {
    return std::ranges::any_of(boxes, [&](const Rect& other) { return overlaps(other, box); });
}

}  // namespace stillclick
