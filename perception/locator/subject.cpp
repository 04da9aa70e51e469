#include "perception/locator/subject.hpp"

#include "perception/locator/headings.hpp"
#include "perception/vision/colour.hpp"

namespace stillclick {
namespace {

Rect dot(Point point) { return {point, Size(1, 1)}; }

std::optional<Subject> toggle_at(const View& view, Point point, const Widget* widget) {
    const Role role = widget != nullptr && widget->role == Role::radio ? Role::radio : Role::checkbox;
    for (const Toggle& toggle : view.layout().toggles) {
        if (!grown(toggle.box, 2, 2).contains(point)) continue;
        for (const Mark& mark : view.layout().marks) {
            if (!in_row(mark.box, toggle.box)) continue;
            const Match match = match_around(view, mark.box);
            if (match.toggle && match.toggle->box == toggle.box) return Subject{match, role};
        }
        return Subject{{.box = toggle.box, .toggle = toggle}, role};
    }
    return {};
}

/// A field is known by its caption and not by its text, which is the user's. Without a tree, a field with words in it
/// and no caret could as well be a highlighted row, and is left to be known by those words.
std::optional<Subject> field_at(const View& view, Point point, const Widget* widget) {
    const bool claimed = widget != nullptr && widget->role == Role::text;
    if (widget != nullptr && !claimed && widget->role != Role::area && widget->role != Role::combobox) return {};
    std::optional<Rect> field;
    for (const Rect& box : fields_in(view)) {
        if (box.contains(point) && (!claimed || box.area() < 2 * widget->box.area())) field = box;
    }
    if (!field && claimed) field = widget->box;
    if (!field) return {};

    const std::vector<Rect> marks = view.marks_in(*field);
    const bool has_words = std::ranges::any_of(marks, wordy);
    const bool is_sure = claimed || overlaps_any(view.layout().carets, *field);
    const auto shares_row = [&](const Rect& mark) { return in_row(grown(mark, 0, 3), dot(point)); };
    const bool means_its_text = !view.is_one_line(*field) && (!is_sure || std::ranges::any_of(marks, shares_row));
    const bool may_be_other = !is_sure && (!marks.empty() || field->width < 2 * field->height);
    const bool is_on_icon = !has_words && overlaps_any(marks, grown(dot(point), 4, 4));
    if (means_its_text || may_be_other || is_on_icon) return {};
    return Subject{{.box = *field}, Role::text, !marks.empty()};
}

/// The text of a menu's entry or a widget, rather than its icon, arrow or shortcut.
std::optional<Rect> caption_among(std::vector<Rect> marks) {
    if (marks.empty() || marks.size() > 4) return {};
    std::ranges::sort(marks, {}, &Rect::x);
    return first_words(marks);
}

/// The marks on the point's line, within the same panel.
std::vector<Rect> row_at(const View& view, Point point) {
    const auto panel = view.panel_around(dot(point));
    std::vector<Rect> row = view.marks_in(panel ? panel->box : view.whole());
    // What is tall and large is several things that segmentation could not part.
    std::erase_if(row, [&](const Rect& mark) {
        return is_speck(mark) ||
               (mark.height > 3 * view.line_height() && std::max(mark.width, mark.height) > 6 * view.line_height()) ||
               !in_row(grown(mark, 0, mark.height * 2 / 3), dot(point));
    });
    std::ranges::sort(row, {}, [&](const Rect& mark) { return gap(mark, dot(point)).x + 8 * gap(mark, dot(point)).y; });
    if (!row.empty()) std::erase_if(row, [first = row.front()](const Rect& mark) { return !in_row(mark, first); });
    return row;
}

/// The button that the point is in or, failing that, on the border of.
std::optional<Match> button_at(const View& view, Point point) {
    if (const auto panel = view.panel_around(dot(point))) {
        if (auto button = as_button(view, panel->box)) return button;
    }
    for (const Panel& panel : view.layout().panels) {
        if (panel.box.contains(point) || !grown(panel.box, 3, 3).contains(point)) continue;
        if (auto button = as_button(view, panel.box)) return button;
    }
    return {};
}

std::optional<Subject> labelled_at(const View& view, Point point, const Widget* widget, bool in_popup) {
    const auto by = [&](const Rect& mark, bool matters) { return Subject{match_around(view, mark), {}, matters}; };
    if (const auto button = button_at(view, point)) {
        // A tall one may be a canvas with a word in its middle.
        const bool is_sure = view.is_one_line(button->box) || (widget != nullptr && widget->role == Role::button);
        return Subject{*button, {}, !is_sure};
    }
    const bool is_control = widget != nullptr && widget->role != Role::area && widget->role != Role::text &&
                            widget->role != Role::slider && view.is_one_line(widget->box);
    const std::vector<Rect> row = row_at(view, point);
    const bool on_mark = !row.empty() && grown(row.front(), 3, 3).contains(point);
    if (is_control && (!on_mark || wordy(row.front()))) {
        if (const auto caption = caption_among(view.marks_in(grown(widget->box, 2, 2)))) return by(*caption, false);
    }
    if (const auto caption = in_popup ? caption_among(row) : std::nullopt) return by(*caption, false);
    if (row.empty()) return {};

    const Rect& nearest = row.front();
    const Match match = match_around(view, nearest);
    if (on_mark) return by(nearest, !match.toggle && !is_control && wordy(nearest));
    const bool close = gap(nearest, dot(point)).x <= nearest.height;
    if (match.framed || !wordy(nearest) || (!close && !view.panel_around(dot(point)))) return {};
    return by(nearest, true);
}

/// An icon or an arrow of a row has no name of its own, and goes by the first text in that row.
const Element* named_in_row(const ElementTree& tree, const Element& item) {
    const Element* list = tree.around(item.box, Container::list);
    const Element* first = nullptr;
    for (const Element* other : list != nullptr ? tree.within(list->box) : std::vector<const Element*>{}) {
        if (other->spelled && in_row(other->box, item.box) && (first == nullptr || other->box.x < first->box.x))
            first = other;
    }
    return first;
}

/// Qt leaves the arrow of a tree's node out of the node.
std::optional<Subject> node_beside(const ElementTree& tree, Point point) {
    const Element* list = tree.around(dot(point), Container::list);
    const Element* node = list != nullptr ? named_in_row(tree, {{.box = dot(point)}}) : nullptr;
    if (node == nullptr || node->role != Role::item || node->header || node->box.x < point.x) return {};
    return Subject{{.box = node->box, .label = node->label}, {}, true, *node};
}

/// What the toolkit says is at the point, if it has a name for it or that is a field.
std::optional<Subject> accessible_at(const ElementTree& tree, Point point) {
    const View& view = tree.view();
    const Element* element = tree.at(point);
    if (element == nullptr) return node_beside(tree, point);
    if (element->has_parts || element->role == Role::slider)
        return Subject{{.box = element->box}, element->role, true, *element};
    if (element->role == Role::item && element->name.empty()) {
        const Element* row = named_in_row(tree, *element);
        if (row == nullptr) return {};
        const Element* column = column_heading_of(element->box, tree);
        if (column != nullptr && element->label.empty() && row->box.br().x <= column->box.x + 2)
            return Subject{{.box = element->box}, Role::item, false, *element};
        return Subject{{.box = row->box | element->box, .label = row->label}, {}, true, *row};
    }
    if (element->role == Role::text || element->name.empty()) return {};
    // A click in a paragraph may follow a link or select a word, and one on a picture may hit a part of it.
    const bool is_surface = element->role == Role::label || element->role == Role::area;
    if (is_surface && !view.is_one_line(element->box)) return {};
    // Such as the arrow of a split button, or the cross on a tab.
    const auto is_other_part = [&](const Rect& mark) {
        return !overlaps(mark, element->label) && grown(mark, 3, 3).contains(point);
    };
    const bool is_entry = element->role == Role::menu;
    const bool point_matters =
        element->role == Role::area || (!is_entry && std::ranges::any_of(view.marks_in(element->box), is_other_part));
    Match match = element->label.empty() ? Match{} : match_around(view, element->label);
    match.box = element->box | element->label;
    return Subject{match, {}, point_matters, *element};
}

}  // namespace

std::optional<Subject> captioned_icon_at(const View& view, Point point) {
    const int line = view.line_height();
    const auto is_under = [&](const Rect& text) {
        return wordy(text) && text.y > point.y && text.y - point.y < 8 * line && gap(text, dot(point)).x < 2 * line;
    };
    const std::vector<Rect> figures =
        view.figures_in(grown(dot(point), 8 * line, 8 * line) & view.whole(), smooth_step);
    for (const Mark& caption : view.layout().marks) {
        if (!is_under(caption.box) || caption.box.height > 2 * line) continue;
        for (const Rect& figure : figures) {
            const bool is_icon =
                !wordy(figure) && figure.height > 3 * caption.box.height / 2 && figure.height < 10 * caption.box.height;
            const int space = caption.box.y - figure.br().y;
            if (is_icon && grown(figure, 3, 3).contains(point) && space >= 0 && space <= 2 * caption.box.height &&
                std::abs(centre(figure).x - centre(caption.box).x) <= 4) {
                return Subject{{.box = figure | caption.box, .label = caption.box}, {}, true};
            }
        }
    }
    return {};
}

Subject surface_at(const View& view, Point point) {
    const auto panel = view.panel_around(dot(point));
    return {{.box = panel ? panel->box : view.whole()}, Role::area, true};
}

Subject subject_at(const ElementTree& tree, Point point, bool in_popup) {
    const View& view = tree.view();
    const Element* element = tree.at(point);
    // A round icon may look like a radio button.
    const bool may_be_toggle =
        !in_popup &&
        (element == nullptr || (element->role != Role::button && element->role != Role::tab && !element->has_parts));
    auto subject = may_be_toggle ? toggle_at(view, point, element) : std::nullopt;
    if (subject && subject->match.label.empty() && element != nullptr && !element->name.empty()) subject.reset();
    if (!subject) subject = accessible_at(tree, point);
    if (!subject) subject = captioned_icon_at(view, point);
    if (!subject && !in_popup) {
        subject = field_at(view, point, element);
        if (subject && element != nullptr && element->role == Role::text) {
            subject->element = *element;
            subject->point_matters = !element->value.empty();
        }
    }
    if (!subject) subject = labelled_at(view, point, element, in_popup);
    return subject ? *subject : surface_at(view, point);
}

}  // namespace stillclick
