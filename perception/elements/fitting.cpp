#include "perception/elements/fitting.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace stillclick {
namespace {

constexpr double good_fit = 0.7;
constexpr double least_fit = 0.5;
/// With fewer, some wrong shift always fits.
constexpr size_t least_probes = 4;
constexpr size_t most_probes = 32;

struct Fit {
    double scale = 1;
    Point shift;

    Rect operator()(const Rect& box) const {
        return Rect(box.tl() * scale, Size(cvRound(box.width * scale), cvRound(box.height * scale))) + shift;
    }
};

/// The boxes of some widgets that are sure to draw something. What another window hides is black, and says nothing.
std::vector<Rect> probes_of(std::span<const Widget> widgets, const View& view) {
    std::vector<Rect> all;
    for (const Widget& widget : widgets) {
        const bool drawn = widget.role != Role::area && widget.role != Role::text && widget.role != Role::slider;
        const std::string& text = widget.addressed ? widget.value : widget.name;
        if (drawn && !widget.clipped && text.find_first_not_of(' ') != std::string::npos) all.push_back(widget.box);
    }
    std::vector<Rect> probes;
    for (size_t index = 0; index < all.size(); index += 1 + all.size() / most_probes) {
        const Rect& box = all[index];
        const bool is_hidden = overlaps(box, view.whole()) && view.main_colour(box) == Colour{} && view.marks_in(box).empty();
        if (!is_hidden) probes.push_back(box);
    }
    return probes;
}

double quality(const Fit& fit, const std::vector<Rect>& probes, const View& view) {
    const auto fits = [&](const Rect& probe) { return holds_whole_marks(fit(probe), view); };
    return probes.empty() ? 1 : static_cast<double>(std::ranges::count_if(probes, fits)) / static_cast<double>(probes.size());
}

/// The shift that brings most probes' middles onto marks' middles.
Point likeliest_shift(double scale, const std::vector<Rect>& probes, const View& view) {
    constexpr int cell = 6;
    std::map<std::pair<int, int>, std::vector<Point>> votes;
    for (const Rect& probe : probes) {
        const Rect box = Fit{scale, {}}(probe);
        for (const Mark& mark : view.layout().marks) {
            if (mark.box.width > box.width + 2 || mark.box.height > box.height + 2) continue;
            const Point shift = centre(mark.box) - centre(box);
            votes[{cvRound(1.0 * shift.x / cell), cvRound(1.0 * shift.y / cell)}].push_back(shift);
        }
    }
    const auto best = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second.size(); });
    return best == votes.end() ? Point{} : best->second[best->second.size() / 2];
}

/// A widget that lies in its parent only once that has moved was in its place all along.
void apply(const Fit& fit, std::span<Widget> widgets, int first) {
    std::vector<bool> stays(widgets.size());
    for (size_t index = 0; index < widgets.size() && fit.scale == 1; ++index) {
        const int parent = widgets[index].parent - first;
        if (parent < 0) continue;
        const Rect& box = widgets[index].box;
        stays[index] = stays[parent] || (!encloses(widgets[parent].box, box) && encloses(fit(widgets[parent].box), box));
    }
    for (size_t index = 0; index < widgets.size(); ++index) {
        if (!stays[index]) widgets[index].box = fit(widgets[index].box);
    }
}

/// Moves a widget and its descendants to where they fit, if they plainly do not fit where they are.
void move_to_fit(std::span<Widget> widgets, int first, std::initializer_list<double> scales, const View& view) {
    const std::vector<Rect> probes = probes_of(widgets, view);
    const double as_it_is = probes.size() < least_probes ? 1 : quality({}, probes, view);
    if (as_it_is >= good_fit) return;
    std::optional<Fit> best;
    double best_quality = std::max(good_fit, as_it_is + 1 - good_fit);
    for (const double scale : scales) {
        const Fit fit{scale, likeliest_shift(scale, probes, view)};
        if (const double found = quality(fit, probes, view); found > best_quality) {
            best = fit;
            best_quality = found;
        }
    }
    if (best) apply(*best, widgets, first);
}

std::span<Widget> subtree(std::vector<Widget>& widgets, int root) {
    const auto first = widgets.begin() + root;
    return {first, std::find_if(first + 1, widgets.end(), [&](const Widget& widget) { return widget.parent < root; })};
}

int depth_of(const std::vector<Widget>& widgets, int index) {
    const auto has_siblings = [&](int each) { return std::ranges::count(widgets, widgets[each].parent, &Widget::parent) > 1; };
    int depth = 0;
    for (; index >= 0; index = widgets[index].parent) depth += has_siblings(index) ? 1 : 0;
    return depth;
}

}  // namespace

bool holds_whole_marks(const Rect& box, const View& view) {
    bool holds = false;
    for (const Mark& mark : view.layout().marks) {
        if (!overlaps(grown(box, -2, -2), mark.box)) continue;
        if (!encloses(grown(box, 3, 3), mark.box)) return false;
        holds = true;
    }
    return holds;
}

std::vector<Widget> fitted(std::vector<Widget> widgets, const View& view) {
    move_to_fit(widgets, 0, {1.0, 2.0, 1.5, 1.25, 3.0, 0.5}, view);
    // LibreOffice places all that is under its menu bar as if that were not there. Further down a tree, what does not
    // fit is more likely hidden than misplaced.
    for (int index = 0; index < std::ssize(widgets); ++index) {
        const bool is_container = widgets[index].container != Container::none;
        if (is_container && depth_of(widgets, index) == 1) move_to_fit(subtree(widgets, index), index, {1.0}, view);
    }
    // What lies under a dialog is dimmed or hidden.
    const auto dialog = std::ranges::find(widgets, Container::dialog, &Widget::container);
    const std::span<Widget> shown = dialog == widgets.end() ? widgets : subtree(widgets, static_cast<int>(dialog - widgets.begin()));
    if (quality({}, probes_of(shown, view), view) < least_fit) return {};
    for (Widget& widget : widgets) widget.box &= view.whole();
    return widgets;
}

}  // namespace stillclick
