#include "perception/locator/backdrop.hpp"

#include <algorithm>

namespace stillclick {
namespace {

/// Of the dialog's contrast and brightness. Dimming by less cannot be told from a tinted panel.
constexpr double most_dimmed = 0.7;
/// A dark theme's paper is darker than this, and a light theme's is not once it is dimmed.
constexpr int darkest_dimmed_paper = 80;

int brightness(const Colour& colour) { return std::max({colour[0], colour[1], colour[2]}); }

int brightness_around(const Rect& box, const View& view) {
    return brightness(view.main_colour(grown(box, 8, 8) & view.whole()));
}

/// A backdrop comes after what it lies over, and spans the window.
bool has_layer_over(const Rect& box, const ElementTree& tree) {
    const std::vector<Widget>& widgets = tree.widgets();
    const auto is_it = [&](const Widget& each) {
        return each.container == Container::none && each.box.contains(centre(box));
    };
    const auto is_layer = [&](const Widget& each) {
        return each.container != Container::none && encloses(each.box, box) &&
               4 * each.box.area() > 3 * tree.view().whole().area();
    };
    return std::any_of(std::ranges::find_if(widgets, is_it), widgets.end(), is_layer);
}

/// Whether no text outside the panel has the strength of that in it.
bool outshines_the_rest(const Rect& panel, const View& view) {
    double inside = 0;
    double outside = 0;
    for (const Mark& mark : view.layout().marks) {
        double& strongest = overlaps(mark.box, panel) ? inside : outside;
        if (wordy(mark.box)) strongest = std::max(strongest, contrast(view.ink(mark.box)));
    }
    return outside < most_dimmed * inside;
}

bool looks_dimmed(const Rect& box, const View& view) {
    const int paper = brightness_around(box, view);
    return std::ranges::any_of(view.layout().panels, [&](const Panel& panel) {
        const bool is_lit = paper < most_dimmed * brightness(panel.fill) && panel.box.area() > box.area();
        return is_lit && !overlaps(panel.box, box) && outshines_the_rest(panel.box, view);
    });
}

}  // namespace

bool is_behind_backdrop(const Query& query, const Match& match, const View& view,
                        const std::function<const ElementTree&()>& tree) {
    if (match.how == "pixels" || !looks_dimmed(match.box, view)) return false;
    if (query.recorded && looks_dimmed(query.recorded->region, *query.recorded->view)) return false;
    return brightness_around(match.box, view) >= darkest_dimmed_paper || has_layer_over(match.box, tree());
}

}  // namespace stillclick
