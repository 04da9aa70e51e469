#include "perception/elements/accessible.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "perception/elements/fitting.hpp"
#include "perception/elements/match.hpp"

namespace stillclick {
namespace {

/// Without the characters of icon fonts, and those that stand for a child in its parent's text.
std::string legible(const std::string& text) {
    std::u32string characters = to_utf32(text);
    std::erase_if(characters, [](char32_t c) { return (c >= 0xE000 && c <= 0xF8FF) || c == 0xFFFC || c >= 0xF0000; });
    return normalised(to_utf8(characters));
}

/// The marks in the box. One that goes on beyond it is cut off there.
std::vector<Rect> ink_in(const Rect& box, const View& view) {
    std::vector<Rect> found;
    for (const Mark& mark : view.layout().marks) {
        const Rect part = mark.box & box;
        if (2 * part.height < mark.box.height || (part.width < 4 && part.width < mark.box.width)) continue;
        const int slack = std::max(3, mark.box.height / 3);
        found.push_back(encloses(grown(box, slack, slack), mark.box) ? mark.box : part);
    }
    return found;
}

double width_in_ems(std::string_view text) {
    double ems = 0;
    for (const char32_t letter : to_utf32(text)) ems += letter >= 0x2E80 ? 1.0 : 0.68;
    return ems;
}

/// Whether lines of this height, and this width in all, could spell the text.
bool have_proportions_for(int width, int height, std::string_view text) {
    const double ems = width_in_ems(text);
    const double ratio = width / (ems * height);
    return ems < 1.1 ? width < 8 * height : ratio > 0.4 && ratio < 1.9;
}

/// What stands out in the box and does not reach its edge. Segmentation, which knows no boxes, may have taken a whole
/// button for an icon.
Rect figure_in(const Rect& box, const View& view) {
    constexpr int faintest = 48;
    Rect all;
    for (const Rect& figure : view.figures_in(box, faintest)) all |= figure;
    return all;
}

/// Beside its text, a control may show an icon, an arrow or a shortcut. A label's text may take many lines.
void find_label(Element& element, const View& view) {
    std::vector<Rect> marks = ink_in(element.box, view);
    // The round ends of a button reach its edges, and its text does not.
    const auto is_outline = [&](const Rect& mark) {
        return mark.y <= element.box.y + 1 || mark.br().y >= element.box.br().y - 1;
    };
    if (element.role == Role::button &&
        std::ranges::any_of(marks, [&](auto& mark) { return wordy(mark) && !is_outline(mark); }))
        std::erase_if(marks, is_outline);
    if (marks.empty()) return;
    std::ranges::sort(marks, {}, &Rect::x);
    const auto first_words = std::ranges::find_if(marks, wordy);
    const bool is_entry = element.role == Role::menu && first_words != marks.end();
    const Rect main = is_entry ? *first_words : std::ranges::max(marks, {}, &Rect::width);
    element.label = main;
    const std::string text = normalised(element.text());
    if (text.empty()) return;
    int width = 0;
    Rect all;
    for (const Rect& mark : marks) {
        // The line under a shortcut's letter may part a word.
        const bool is_text = element.role == Role::label || element.role == Role::text || wordy(mark) ||
                             (mark.height <= main.height + 2 && 4 * gap(mark, main).x <= main.height);
        if (mark != main && (!is_text || (is_entry && mark.x - all.br().x > main.height))) continue;
        width += mark.width;
        all |= mark;
    }
    // An icon is as wide as a few letters.
    const bool may_be_icon = !wordy(all) && all.height == main.height && width_in_ems(text) > 1.5 &&
                             element.role != Role::label && element.role != Role::item;
    element.spelled = !may_be_icon && have_proportions_for(width, main.height, text);
    if (element.spelled) element.label = all;
}

bool is_above(const std::vector<Widget>& widgets, int ancestor, int index) {
    while (index > ancestor) index = widgets[index].parent;
    return index == ancestor;
}

/// What a dialog lies over, and the one of two that claim the same place which the pixels bear out less.
void find_covered(std::vector<Element>& elements, const std::vector<Widget>& widgets, const View& view) {
    for (int upper = 0; upper < std::ssize(elements); ++upper) {
        Element& top = elements[upper];
        const bool is_dialog = top.container == Container::dialog;
        if (!is_dialog && (top.role == Role::area || top.label.empty())) continue;
        for (int lower = 0; lower < upper; ++lower) {
            Element& other = elements[lower];
            const int shared = (top.box & other.box).area();
            if (shared == 0 || other.covered || is_above(widgets, lower, upper)) continue;
            if (is_dialog) {
                other.covered = 2 * shared > other.box.area();
            } else if (other.role != Role::area && overlaps(top.label, other.label) &&
                       4 * shared > std::max(top.box.area(), other.box.area()) && top.text() != other.text()) {
                (holds_whole_marks(other.box, view) && !holds_whole_marks(top.box, view) ? top : other).covered = true;
            }
        }
    }
}

}  // namespace

std::vector<Element> accessible_elements(const std::vector<Widget>& widgets, const View& view) {
    std::vector<Element> elements;
    elements.reserve(widgets.size());
    for (const Widget& widget : widgets) {
        Element& element = elements.emplace_back(Element{widget, true});
        element.name = legible(widget.name);
        const bool is_anonymous = element.name.empty() && (widget.role == Role::label || widget.role == Role::area);
        if (!is_anonymous) find_label(element, view);
        if (element.spelled || element.text().empty() || !view.is_one_line(element.box) || element.box.empty())
            continue;
        const Rect figure = figure_in(element.box, view);
        if (figure.empty()) continue;
        element.spelled = wordy(figure) && figure.width > 2 * figure.height &&
                          have_proportions_for(figure.width, figure.height, element.text());
        if (element.spelled || element.label.empty()) element.label = figure;
    }
    find_covered(elements, widgets, view);
    std::erase_if(elements, [](const Element& element) {
        return element.box.empty() || (element.role == Role::label && element.label.empty());
    });
    return elements;
}

}  // namespace stillclick
