#include "perception/elements/match.hpp"

namespace stillclick {
namespace {

/// An icon, a label and an arrow, or a label on three lines.
constexpr size_t most_marks_on_a_button = 3;

bool centred(int before, int after) { return std::abs(before - after) <= std::max(7, (before + after) / 3); }

std::optional<Toggle> toggle_before(const View& view, const Rect& label) {
    for (const Toggle& toggle : view.layout().toggles) {
        const int space = label.x - toggle.box.br().x;
        if (!in_row(toggle.box, label) || space < 0 || 2 * space > 3 * std::max(toggle.box.height, label.height)) {
            continue;
        }
        if (view.marks_in(grown(toggle.box | label, 0, 4)).size() <= 1) return toggle;
    }
    return {};
}

}  // namespace

bool in_row(const Rect& a, const Rect& b) {
    const auto holds_middle = [](const Rect& outer, const Rect& inner) {
        return centre(inner).y >= outer.y && centre(inner).y <= outer.br().y;
    };
    return holds_middle(a, b) || holds_middle(b, a);
}

Rect first_words(const std::vector<Rect>& marks) {
    const auto words = std::ranges::find_if(marks, wordy);
    if (words != marks.end()) return *words;
    return marks.empty() ? Rect() : *std::ranges::max_element(marks, {}, &Rect::width);
}

bool is_hovered(const Match& match, Point pointer) {
    const bool is_bare = !match.framed && !match.label.empty();
    return (is_bare ? grown(match.box, 1000, match.box.height / 2) : match.box).contains(pointer);
}

std::optional<Match> as_button(const View& view, const Rect& panel) {
    const std::vector<Rect> marks = view.marks_in(panel);
    if (marks.empty() || marks.size() > most_marks_on_a_button) return {};
    Rect content;
    for (const Rect& mark : marks) {
        // Marks far apart are the cells of a row, or several flat buttons on a bar.
        if (!content.empty() && gap(content, mark).x > 2 * std::max(mark.height, content.height)) return {};
        if (const auto own = view.panel_around(mark); own && 2 * own->box.area() < panel.area()) return {};
        content |= mark;
    }
    const Point before = content.tl() - panel.tl();
    const Point after = panel.br() - content.br();
    const bool level = centred(before.y, after.y) || panel.height <= 4 * view.line_height();
    if (!centred(before.x, after.x) || !level) return {};
    // Its border takes a click too.
    return Match{.box = grown(panel, 1, 1) & view.whole(),
                 .label = *std::ranges::max_element(marks, {}, &Rect::width),
                 .framed = true};
}

Match match_around(const View& view, const Rect& label) {
    if (const auto toggle = toggle_before(view, label)) {
        return {.box = toggle->box | label, .label = label, .toggle = toggle};
    }
    const auto panel = view.panel_around(label);
    if (const auto button = panel ? as_button(view, panel->box) : std::nullopt) {
        return {.box = button->box, .label = label, .framed = true};
    }
    return {.box = label, .label = label};
}

std::vector<Rect> fields_in(const View& view) {
    const auto& panels = view.layout().panels;
    const int line = view.line_height();
    std::vector<Rect> fields;
    for (const Panel& panel : panels) {
        if (panel.box.height < line + 2 || panel.box.width < 2 * line || as_button(view, panel.box)) continue;
        // A frame around other widgets is no field; a line of selected text within a field is no widget.
        const auto is_widget_within = [&](const Panel& inner) {
            return encloses(panel.box, inner.box) && 2 * inner.box.height < panel.box.height &&
                   inner.box.height > 7 * line / 4 && inner.box.width < panel.box.width - 2 * line;
        };
        if (std::ranges::none_of(panels, is_widget_within)) fields.push_back(panel.box);
    }
    std::vector<Rect> distinct;
    std::ranges::sort(fields, std::greater{}, &Rect::area);
    for (const Rect& field : fields) {
        const auto is_its_rim = [&](const Rect& outer) {
            return encloses(outer, field) && outer.height < 2 * field.height;
        };
        if (std::ranges::none_of(distinct, is_its_rim)) distinct.push_back(field);
    }
    return distinct;
}

}  // namespace stillclick
