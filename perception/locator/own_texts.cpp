#include "perception/locator/own_texts.hpp"

#include <algorithm>
#include "perception/vision/colour.hpp"

namespace stillclick {
namespace {

constexpr size_t most_on_a_card = 8;

bool is_plain_words(const Element& each) {
    return each.role == Role::label && (each.accessible ? each.spelled : wordy(each.label));
}

bool takes_input(const Element& each) { return each.role == Role::text || each.role == Role::combobox; }

}  // namespace

std::vector<Rect> texts_of_row(const Match& button, const Rect& within, const ElementTree& tree) {
    const View& view = tree.view();
    const Colour beside = view.main_colour(Rect(button.box.x - 4, button.box.y, 3, button.box.height) & view.whole());
    std::vector<Rect> texts;
    for (const Element* each : tree.within(within)) {
        if (!in_row(each->box, button.box) || each->box.x >= button.box.x) continue;
        if (takes_input(*each)) return {};
        if (!is_plain_words(*each)) continue;
        const auto panel = view.panel_around(each->label);
        const bool is_apart = (panel && !encloses(panel->box, button.box)) ||
                              colour_distance(view.ink(each->label).paper, beside) > smooth_step;
        const bool is_level = 3 * std::abs(centre(each->label).y - centre(button.label).y) <= each->label.height;
        if (is_level && !is_apart) texts.push_back(each->label);
    }
    std::ranges::sort(texts, {}, &Rect::x);
    return texts;
}

std::vector<Rect> texts_of_card(const Match& button, const ElementTree& tree) {
    const View& view = tree.view();
    const auto card = view.panel_around(grown(button.box, 4, 0));
    if (!card || !encloses(grown(view.whole(), -2, -2), card->box) ||
        tree.around(button.box, Container::dialog) != nullptr)
        return {};
    const std::vector<const Element*> parts = tree.within(card->box);
    if (parts.size() > most_on_a_card || std::ranges::any_of(parts, [](auto* each) { return takes_input(*each); }))
        return {};
    std::vector<Rect> texts;
    for (const Element* each : parts) {
        if (is_plain_words(*each) && !overlaps(each->label, button.box)) texts.push_back(each->label);
    }
    std::ranges::sort(texts, {}, [](const Rect& text) { return std::pair(text.y, text.x); });
    return texts;
}

}  // namespace stillclick
