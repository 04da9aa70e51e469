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
        const bool is_hidden =
            overlaps(box, view.whole()) && view.main_colour(box) == Colour{} && view.marks_in(box).empty();
        // Nor does a place that segmentation has made nothing of.
        const auto swallows_it = [&](const Mark& mark) {
            return mark.box.height > 3 * box.height / 2 && mark.box.area() > 3 * box.area() &&
                   mark.box.contains(centre(box));
        };
        if (!is_hidden && std::ranges::none_of(view.layout().marks, swallows_it)) probes.push_back(box);
    }
    return probes;
}

/// A box that cuts a mark only at its sides counts for less, since neighbours in a row may be one mark.
double quality(const Fit& fit, const std::vector<Rect>& probes, const View& view) {
    double sum = 0;
    for (const Rect& probe : probes) {
        const Rect box = fit(probe);
        const auto is_level = [&](const Mark& mark) {
            return !is_speck(mark.box) && overlaps(mark.box, box) && encloses(grown(box, mark.box.width, 3), mark.box);
        };
        sum += holds_whole_marks(box, view) ? 1 : std::ranges::any_of(view.layout().marks, is_level) ? 0.6 : 0;
    }
    return probes.empty() ? 1 : sum / static_cast<double>(probes.size());
}

/// The shift that brings most probes' middles onto marks' middles.
Point likeliest_shift(double scale, const std::vector<Rect>& probes, const View& view) {
    constexpr int cell = 6;
    std::map<std::pair<int, int>, std::vector<Point>> votes;
    for (const Rect& probe : probes) {
        const Rect box = Fit{scale, {}}(probe);
        for (const Mark& mark : view.layout().marks) {
            if (is_speck(mark.box) || mark.box.width > box.width + 2 || mark.box.height > box.height + 2) continue;
            const Point shift = centre(mark.box) - centre(box);
            votes[{cvRound(1.0 * shift.x / cell), cvRound(1.0 * shift.y / cell)}].push_back(shift);
        }
    }
    const auto best = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second.size(); });
    return best == votes.end() ? Point{} : best->second[best->second.size() / 2];
}

/// The fit that the probes bear out best, if they plainly do not fit where they are.
Fit solve(const std::vector<Rect>& probes, const View& view) {
    const double as_it_is = probes.size() < least_probes ? 1 : quality({}, probes, view);
    Fit best;
    if (as_it_is >= good_fit) return best;
    double best_quality = std::max(good_fit, as_it_is + 1 - good_fit);
    for (const double scale : {1.0, 2.0, 1.5, 1.25, 3.0, 0.5}) {
        const Fit fit{scale, likeliest_shift(scale, probes, view)};
        if (const double found = quality(fit, probes, view); found > best_quality) {
            best = fit;
            best_quality = found;
        }
    }
    return best;
}

std::span<Widget> subtree(std::vector<Widget>& widgets, int root) {
    const auto first = widgets.begin() + root;
    return {first, std::find_if(first + 1, widgets.end(), [&](const Widget& widget) { return widget.parent < root; })};
}

/// Children that just fill their parent lie on it. LibreOffice places what it draws itself as if it had no menu bar,
/// though not the toolkit's widgets within that, and Swing does the same to the entries of a menu.
void align_with_parents(std::vector<Widget>& widgets) {
    constexpr int border = 4;
    std::vector<Rect> contents(widgets.size());
    for (const Widget& widget : widgets) {
        if (widget.parent >= 0) contents[widget.parent] |= widget.box;
    }
    std::vector<Point> shifts(widgets.size());
    for (size_t index = 0; index < widgets.size(); ++index) {
        Widget& widget = widgets[index];
        if (widget.parent < 0) continue;
        const Rect& parent = widgets[widget.parent].box;
        const Rect& content = contents[widget.parent];
        const Point inherited = shifts[widget.parent];
        const Size spare = parent.size() - content.size();
        const bool fills_it =
            std::min(spare.width, spare.height) >= 0 && std::max(spare.width, spare.height) <= 2 * border;
        if (fills_it && !encloses(grown(parent, border, border), content + inherited)) {
            shifts[index] = centre(parent) - centre(content);
        } else if (encloses(parent, widget.box + inherited) || !encloses(parent, widget.box)) {
            shifts[index] = inherited;
        }
        widget.box += shifts[index];
    }
}

/// Rows that are out by a few pixels would lend their names to their neighbours, however well the rest fits.
void drop_misplaced_lists(std::vector<Widget>& widgets, const View& view) {
    for (int index = 0; index < std::ssize(widgets); ++index) {
        if (widgets[index].container != Container::list) continue;
        const std::span<Widget> list = subtree(widgets, index);
        const std::vector<Rect> probes = probes_of(list, view);
        const auto cuts_a_line = [&](const Rect& probe) {
            return std::ranges::any_of(view.layout().marks, [&](const Mark& mark) {
                const Rect part = mark.box & probe;
                return mark.box.height < probe.height && 2 * part.width > mark.box.width &&
                       4 * part.height > mark.box.height && 4 * part.height < 3 * mark.box.height;
            });
        };
        if (probes.size() < least_probes || 2 * std::ranges::count_if(probes, cuts_a_line) < std::ssize(probes))
            continue;
        for (Widget& widget : list) widget.box = {};
    }
}

}  // namespace

bool holds_whole_marks(const Rect& box, const View& view) {
    bool holds = false;
    for (const Mark& mark : view.layout().marks) {
        if (is_speck(mark.box) || !overlaps(grown(box, -2, -2), mark.box)) continue;
        if (!encloses(grown(box, 3, 3), mark.box)) return false;
        holds = true;
    }
    return holds;
}

std::vector<Widget> fitted(std::vector<Widget> widgets, const View& view) {
    align_with_parents(widgets);
    const Fit fit = solve(probes_of(widgets, view), view);
    for (Widget& widget : widgets) widget.box = fit(widget.box);
    // What lies under a dialog is dimmed or hidden.
    const auto dialog = std::ranges::find(widgets, Container::dialog, &Widget::container);
    const std::span<Widget> shown =
        dialog == widgets.end() ? widgets : subtree(widgets, static_cast<int>(dialog - widgets.begin()));
    if (quality({}, probes_of(shown, view), view) < least_fit) return {};
    drop_misplaced_lists(widgets, view);
    for (Widget& widget : widgets) widget.box &= view.whole();
    return widgets;
}

}  // namespace stillclick
