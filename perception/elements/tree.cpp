#include "perception/elements/tree.hpp"

#include <map>

#include "base/text.hpp"
#include "perception/elements/thing.hpp"

namespace stillclick {
namespace {

constexpr double good_fit = 0.7;
constexpr size_t most_probes = 24;

struct Fit {
    double scale = 1;
    Point shift;

    Rect operator()(const Rect& box) const {
        return Rect(box.tl() * scale, Size(cvRound(box.width * scale), cvRound(box.height * scale))) + shift;
    }
};

/// Widgets that are sure to draw their name within their box.
std::vector<Rect> probes_of(const std::vector<Widget>& widgets) {
    std::vector<Rect> probes;
    for (const Widget& widget : widgets) {
        const bool drawn = widget.role != Role::area && widget.role != Role::text && widget.role != Role::slider;
        if (drawn && !widget.name.empty() && probes.size() < most_probes) probes.push_back(widget.box);
    }
    return probes;
}

/// The share of the probes that hold a mark and cut through none.
double quality(const Fit& fit, const std::vector<Rect>& probes, const View& view) {
    const auto holds_marks = [&](const Rect& probe) {
        const Rect box = fit(probe);
        bool holds = false;
        for (const Mark& mark : view.layout().marks) {
            if (!overlaps(grown(box, -2, -2), mark.box)) continue;
            if (!encloses(grown(box, 3, 3), mark.box)) return false;
            holds = true;
        }
        return holds;
    };
    return static_cast<double>(std::ranges::count_if(probes, holds_marks)) / static_cast<double>(probes.size());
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

std::optional<Fit> solve(const std::vector<Rect>& probes, const View& view) {
    if (probes.empty() || quality({}, probes, view) >= good_fit) return Fit{};
    // With few probes some wrong shift always fits.
    if (probes.size() < 4) return {};
    std::optional<Fit> best;
    double best_quality = good_fit;
    for (const double scale : {1.0, 2.0, 1.5, 1.25, 3.0, 0.5}) {
        const Fit fit{scale, likeliest_shift(scale, probes, view)};
        if (const double found = quality(fit, probes, view); found > best_quality) {
            best = fit;
            best_quality = found;
        }
    }
    return best;
}

bool has_proportions_for(const Rect& mark, std::string_view text) {
    double ems = 0;
    for (const char32_t letter : to_utf32(text)) ems += letter >= 0x2E80 ? 1.0 : 0.68;
    const double ratio = mark.width / (ems * mark.height);
    return ems < 1.1 ? mark.width < 8 * mark.height : ratio > 0.45 && ratio < 1.7;
}

}  // namespace

std::vector<Widget> fitted(std::vector<Widget> widgets, const View& view) {
    // What another window hides is black, and says nothing about the fit.
    std::vector<Rect> probes = probes_of(widgets);
    std::erase_if(probes, [&](const Rect& probe) {
        return overlaps(probe, view.whole()) && view.main_colour(probe) == Colour{} && view.marks_in(probe).empty();
    });
    const auto fit = solve(probes, view);
    if (!fit) return {};
    for (Widget& widget : widgets) widget.box = (*fit)(widget.box) & view.whole();
    std::erase_if(widgets, [](const Widget& widget) { return widget.box.empty(); });
    return widgets;
}

const Widget* widget_at(const std::vector<Widget>& widgets, const Rect& box) {
    const auto rank = [](const Widget& widget) {
        return std::tuple(widget.role == Role::area, widget.role == Role::label, widget.box.area());
    };
    const Widget* best = nullptr;
    for (const Widget& widget : widgets) {
        if (widget.box.contains(centre(box)) && (best == nullptr || rank(widget) < rank(*best))) best = &widget;
    }
    return best;
}

const Widget* control_of(const std::vector<Widget>& widgets, const Rect& label) {
    const Widget* own = widget_at(widgets, label);
    if (own != nullptr && own->role != Role::label && own->role != Role::area) return own;
    const auto ticked = std::ranges::find_if(widgets, [&](const Widget& widget) {
        return (widget.role == Role::checkbox || widget.role == Role::radio) && in_row(widget.box, label) &&
               widget.box.x < label.x && 2 * gap(widget.box, label).x <= 3 * label.height &&
               widget.box.width < 3 * label.height;
    });
    return ticked == widgets.end() ? own : &*ticked;
}

std::optional<std::string> claimed_text(const std::vector<Widget>& widgets, const View& view, const Rect& mark) {
    const Widget* smallest = nullptr;
    const auto text_of = [](const Widget& widget) { return widget.role == Role::text ? widget.value : widget.name; };
    for (const Widget& widget : widgets) {
        if (!encloses(grown(widget.box, 3, 3), mark) || text_of(widget).empty()) continue;
        if (smallest == nullptr || widget.box.area() <= smallest->box.area()) smallest = &widget;
    }
    if (smallest == nullptr) return {};
    std::string text = normalised(text_of(*smallest));
    if (!has_proportions_for(mark, text)) return {};
    // Beside its text a widget may show an icon, an arrow or, in a menu, a shortcut further right.
    for (const Rect& other : view.marks_in(grown(smallest->box, 3, 3))) {
        const bool is_shortcut = smallest->role == Role::menu && other.x > mark.br().x;
        if (other != mark && !is_shortcut && (wordy(other) || other.width > mark.width)) return {};
    }
    return text;
}

}  // namespace stillclick
