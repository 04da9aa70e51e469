#include "perception/elements/message.hpp"

#include "perception/elements/match.hpp"

namespace stillclick {
namespace {

constexpr size_t most_message_lines = 10;

/// Whether the mark stands on the colour that the dialog has at its top or bottom edge, as a list's rows do not.
bool is_on_ground(const View& dialog, const Rect& mark) {
    const Colour paper = dialog.ink(mark).paper;
    const Size size = dialog.whole().size();
    return colour_distance(paper, dialog.main_colour({0, 2, size.width, 2})) <= 2 ||
           colour_distance(paper, dialog.main_colour({0, size.height - 4, size.width, 2})) <= 2 ||
           (dialog.layout().marks.size() <= most_message_lines &&
            colour_distance(paper, dialog.main_colour(dialog.whole())) <= 2);
}

bool is_in_line_field(const std::vector<Rect>& fields, const Rect& mark) {
    return std::ranges::any_of(
        fields, [&](const Rect& field) { return encloses(field, mark) && field.height < 4 * mark.height; });
}

bool in_row_with_any(const std::vector<Rect>& marks, const Rect& mark) {
    return std::ranges::any_of(marks, [&](const Rect& other) { return in_row(other, mark); });
}

size_t lines_of_text(const View& view) {
    std::vector<Rect> lines;
    for (const Mark& mark : view.layout().marks) {
        if (wordy(mark.box) && !in_row_with_any(lines, mark.box)) lines.push_back(mark.box);
    }
    return lines.size();
}

}  // namespace

bool is_listed(const View& dialog, const Rect& mark) {
    return is_crowded(dialog) && !is_on_ground(dialog, mark) && !is_in_line_field(fields_in(dialog), mark);
}

bool is_crowded(const View& dialog) { return dialog.layout().marks.size() > 3 * most_message_lines / 2; }

std::vector<Rect> message_marks(const ElementTree& tree) {
    const View& dialog = tree.view();
    std::vector<Rect> marks = dialog.marks_in(dialog.whole());
    const std::vector<Rect> fields = fields_in(dialog);
    std::erase_if(marks, [&](const Rect& mark) {
        const Match match = match_around(dialog, mark);
        const Element* widget = tree.at(centre(mark));
        if (widget != nullptr && widget->role != Role::area && (widget->role != Role::label || !is_crowded(dialog))) {
            return widget->role != Role::label;
        }
        // A band from edge to edge is the dialog's own ground, however its text stands in it.
        const bool is_button = match.framed && match.box.width < dialog.whole().width - 6;
        const auto panel = dialog.panel_around(mark);
        const bool is_boxed = is_crowded(dialog) && panel && panel->box.height < 4 * mark.height;
        return match.toggle || is_button || is_boxed || is_in_line_field(fields, mark) || !is_on_ground(dialog, mark);
    });
    // An icon says nothing, but one digit beside a caption does.
    const std::vector<Rect> plain = marks;
    std::erase_if(marks, [&](const Rect& mark) {
        const auto is_its_caption = [&](const Rect& other) {
            return wordy(other) && other.x < mark.x && in_row(other, mark) && mark.height <= other.height + 2;
        };
        return !wordy(mark) && (mark.height < 6 || std::ranges::none_of(plain, is_its_caption));
    });
    marks.resize(std::min(marks.size(), most_message_lines));
    return marks;
}

std::vector<Rect> message_marks(const ElementTree& tree, const Element& dialog) {
    std::vector<Rect> marks;
    for (const Element* element : tree.within(dialog.box)) {
        if (element->spelled && element->text().size() > 1 && tree.at(centre(element->label))->role == Role::label)
            marks.push_back(element->label);
    }
    // A sum or a question stands last.
    if (marks.size() > most_message_lines)
        marks.erase(marks.begin() + most_message_lines / 2, marks.end() - most_message_lines / 2);
    return marks;
}

std::optional<Rect> added_line(const View& recorded, const SharedView& view, const std::vector<Rect>& known,
                               const std::function<const ElementTree&()>& tree) {
    const View& live = *view;
    if (known.empty() || is_crowded(recorded) || lines_of_text(live) <= lines_of_text(recorded)) return {};
    for (const Rect& mark : message_marks(ElementTree(view))) {
        const auto is_next_to_it = [&](const Rect& line) { return gap(line, mark).y <= 3 * line.height; };
        if (wordy(mark) && !in_row_with_any(known, mark) && std::ranges::any_of(known, is_next_to_it) &&
            recorded.marks_like(live.ink(mark)).empty()) {
            const Element* picture = tree().at(centre(mark));
            if (picture == nullptr || picture->role != Role::area || wordy(picture->box)) return mark;
        }
    }
    return {};
}

}  // namespace stillclick
