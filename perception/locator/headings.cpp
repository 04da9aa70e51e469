#include "perception/locator/headings.hpp"

#include <algorithm>
#include "perception/elements/match.hpp"

namespace stillclick {
namespace {

/// The ink of the texts in the area, from top to bottom.
std::vector<Rect> texts_in(const Rect& area, const ElementTree& tree) {
    std::vector<Rect> texts;
    for (const Element* element : tree.within(area)) {
        if (element->accessible ? element->spelled : wordy(element->label)) texts.push_back(element->label);
    }
    std::ranges::sort(texts, {}, [](const Rect& text) { return std::pair(centre(text).y, text.x); });
    return texts;
}

/// The lines after the parent that are indented more than it is, up to the first that is not. Empty if none is.
Rect descendants_of(const Rect& parent, const std::vector<Rect>& texts, const Rect& area) {
    Rect found;
    for (const Rect& text : texts) {
        if (text.y < parent.y || in_row(text, parent)) continue;
        if (text.x <= parent.x + parent.height / 2) break;
        found |= Rect(area.x, text.y - text.height / 4, area.width, 3 * text.height / 2);
    }
    return found;
}

/// Without a toolkit's word, a column is the width of its heading's own cell, or else what lines up with the heading.
bool is_in_column(const Rect& box, const Rect& heading, const std::vector<Rect>& headings, const View& view) {
    const auto cell = view.panel_around(heading);
    const auto is_in_cell = [&](const Rect& other) { return cell->box.contains(centre(other)); };
    if (cell && std::ranges::count_if(headings, is_in_cell) == 1)
        return centre(box).x >= cell->box.x && centre(box).x < cell->box.br().x;
    const auto is_over_it = [&](const Rect& other) { return gap(other, box).x == 0; };
    return is_over_it(heading) && std::ranges::count_if(headings, is_over_it) == 1;
}

}  // namespace

const Element* column_heading_of(const Rect& box, const ElementTree& tree) {
    const Element* table = tree.around(box, Container::list);
    if (table == nullptr) return nullptr;
    for (const Element* each : tree.within(table->box)) {
        const bool is_over_it =
            each->box.x <= centre(box).x && centre(box).x < each->box.br().x && centre(each->box).y < box.y;
        const auto is_header = [](const Element* outer) { return outer->header; };
        if (is_over_it && each->spelled &&
            (each->header || std::ranges::any_of(tree.containers_around(each->box), is_header)))
            return each;
    }
    return nullptr;
}

Rect section_of(const Rect& text, const ElementTree& tree) {
    const Rect whole = tree.view().whole();
    Rect inner = whole;
    for (const Element* container : tree.containers_around(text)) {
        if (texts_in(container->box, tree).size() + tree.within(container->box).size() <= 2 ||
            container->box.height < 3 * text.height)
            continue;
        inner = container->box;
        break;
    }
    // A group's title stands on its frame or just over it.
    Rect titled;
    for (const Element& each : tree.elements()) {
        const Point apart = gap(each.box, text);
        const bool is_titled = each.is_container() && !each.covered && each.box.y > text.y && apart.x == 0 &&
                               apart.y <= text.height && std::abs(each.box.x - text.x) <= 2 * text.height &&
                               encloses(inner, each.box);
        if (is_titled && each.box.area() > titled.area()) titled = each.box;
    }
    // It may be the title of a whole stack of cards.
    const auto is_next_card = [&](const Element& each) {
        return each.is_container() && !each.covered && each.box.y >= titled.br().y - 2 &&
               gap(each.box, titled).y <= text.height && std::abs(each.box.x - titled.x) <= 2 &&
               std::abs(each.box.width - titled.width) <= 4 && each.box.br().y > titled.br().y;
    };
    for (auto next = std::ranges::find_if(tree.elements(), is_next_card); next != tree.elements().end();
         next = std::ranges::find_if(tree.elements(), is_next_card))
        titled |= next->box;
    const std::vector<Rect> texts = texts_in(inner, tree);
    const auto is_of_the_section = [&](const Rect& other) {
        return in_row(other, text) ? gap(other, titled).x == 0 : other.y > text.y;
    };
    const auto is_in_titled = [&](const Rect& other) {
        return overlaps(other, text) || titled.contains(centre(other));
    };
    const bool is_its_title = std::ranges::all_of(texts, is_of_the_section);
    const bool is_all = encloses(grown(inner, 4 * text.height, 4 * text.height), whole);
    if (!titled.empty() && (is_all || !is_its_title) && !std::ranges::all_of(texts, is_in_titled)) return titled | text;
    return is_all && texts_in(whole, tree).size() == texts.size() ? titled : inner;
}

bool is_under(const Rect& box, const Rect& heading, const ElementTree& tree) {
    if (centre(box).y <= heading.br().y) return false;
    if (const Element* own = column_heading_of(box, tree); own != nullptr && overlaps(own->box, heading)) return true;
    const Element* element = tree.owner_of(heading);
    if (element != nullptr && element->header) return false;
    const Element* list =
        element != nullptr && element->role == Role::item ? tree.around(heading, Container::list) : nullptr;
    const Rect section = list != nullptr ? list->box : section_of(heading, tree);
    const Rect area = section.empty() ? tree.view().whole() : section;
    if (!area.contains(centre(box))) return false;

    const std::vector<Rect> texts = texts_in(area, tree);
    std::vector<Rect> its_line = texts;
    std::erase_if(its_line, [&](const Rect& text) { return !in_row(text, heading); });
    const bool is_first_line = texts.empty() || in_row(texts.front(), heading);
    const Rect descendants = descendants_of(heading, texts, area);
    const bool is_leftmost = std::ranges::none_of(its_line, [&](const Rect& text) { return text.br().x <= heading.x; });
    if (list != nullptr) return is_leftmost && descendants.contains(centre(box));
    const auto is_a_figure = [&](const Rect& text) { return text.width < 3 * text.height; };
    const bool has_columns = std::ranges::count_if(its_line, std::not_fn(is_a_figure)) > 1 || !is_leftmost;
    if (has_columns) return is_in_column(box, heading, its_line, tree.view());
    // In pixels a tree's first node looks like the title of a section, but it has its children indented.
    const bool is_title = !section.empty() && is_first_line && (element != nullptr || descendants.empty());
    return is_title || descendants.contains(centre(box));
}

}  // namespace stillclick
