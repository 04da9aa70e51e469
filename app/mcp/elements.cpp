#include "app/mcp/elements.hpp"

#include <sstream>

#include "base/text.hpp"
#include "perception/locator/state.hpp"

namespace stillclick {
namespace {

constexpr size_t longest_text = 2000;

std::string shortened(const std::string& text) {
    const std::u32string characters = to_utf32(text);
    return characters.size() <= longest_text ? text : to_utf8(characters.substr(0, longest_text)) + "...";
}

Rect first_words(const std::vector<Rect>& marks) {
    const auto words = std::ranges::find_if(marks, wordy);
    if (words != marks.end()) return *words;
    return marks.empty() ? Rect() : *std::ranges::max_element(marks, {}, &Rect::width);
}

class ElementList {
public:
    ElementList(const Observation& seen, const Window& window, const MarkReader& read)
        : seen_(seen), window_(window), view_(seen.view(window)), read_(read), free_(view_.marks_in(view_.whole())) {}

    std::vector<Element> from(const std::vector<Widget>& widgets) {
        for (const Widget& widget : widgets) add_widget(widget);
        if (is_titled(window_)) {
            for (const Rect& box : fields_in(view_)) add_drawn_field(box);
        }
        while (!free_.empty()) add_mark(free_.front());
        for (const Toggle& toggle : view_.layout().toggles) {
            if (!is_listed(toggle.box)) add({.role = Role::checkbox, .box = toggle.box, .checked = toggle.on});
        }
        for (Element& element : elements_) name_by_caption(element);
        sort();
        return std::move(elements_);
    }

private:
    bool is_one_line(const Rect& box) const { return box.height <= 5 * view_.line_height(); }

    bool is_listed(const Rect& box) const {
        return std::ranges::any_of(elements_, [&](const Element& element) {
            return element.role != Role::area &&
                   (element.box.contains(centre(box)) || box.contains(centre(element.box)));
        });
    }

    std::vector<Rect> take_marks(const Rect& box) {
        std::vector<Rect> taken;
        std::erase_if(free_, [&](const Rect& mark) {
            if (box.contains(centre(mark))) taken.push_back(mark);
            return box.contains(centre(mark));
        });
        return taken;
    }

    void add(Element element) {
        element.window = window_.id;
        element.is_one_line = is_one_line(element.box);
        const auto covers = seen_.covers(window_, {element.point(), Size(1, 1)});
        const auto is_tooltip = [](const Window* cover) { return cover->kind == WindowKind::tooltip; };
        if (std::ranges::all_of(covers, is_tooltip)) elements_.push_back(std::move(element));
    }

    void add_widget(const Widget& widget) {
        Element element{.role = widget.role,
                        .box = widget.box,
                        .text = shortened(normalised(widget.name)),
                        .enabled = widget.enabled,
                        .focused = widget.focused,
                        .masked = widget.password,
                        .checked = widget.checked};
        if (widget.role == Role::area) {
            if (!is_one_line(widget.box)) add(element);
            return;
        }
        if (element.is_field()) {
            if (!widget.password) element.value = shortened(widget.value);
            // The lines of an editor stay, since they can be clicked.
            if (is_one_line(widget.box)) take_marks(widget.box);
            return add(element);
        }
        element.label = first_words(view_.marks_in(grown(widget.box, 2, 2)));
        if (widget.role == Role::label && element.label.empty()) return;
        if (is_one_line(widget.box) || widget.role == Role::label || widget.role == Role::button)
            take_marks(widget.box);
        if (element.text.empty() && !element.label.empty()) element.text = read_(element.label);
        add(element);
    }

    /// The plain text to the left of the box or, failing that, just above it.
    Rect caption_of(const Rect& box) const {
        const auto rank = [&](const Rect& mark) {
            if (in_row(mark, box) && mark.br().x <= box.x) return std::tuple(0, !wordy(mark), box.x - mark.br().x);
            const bool is_above = mark.br().y <= box.y && gap(mark, box).x == 0 && gap(mark, box).y <= 2 * mark.height;
            return std::tuple(is_above ? 1 : 2, !wordy(mark), gap(mark, box).y + std::abs(mark.x - box.x));
        };
        std::vector<Rect> marks = view_.marks_in(view_.whole());
        std::erase_if(marks, [&](const Rect& mark) {
            if (std::get<0>(rank(mark)) == 2) return true;
            const auto panel = view_.panel_around(mark);
            const auto is_its_control = [&](const Element& e) {
                return e.role != Role::label && e.label == mark && !e.is_field();
            };
            return (panel && !panel->box.contains(centre(box))) || std::ranges::any_of(elements_, is_its_control);
        });
        return marks.empty() ? Rect() : std::ranges::min(marks, {}, rank);
    }

    /// A box with words in it may as well be a bar or a highlighted row. A caret or a caption makes it a field.
    void add_drawn_field(const Rect& box) {
        const auto is_within = [&](const Toggle& toggle) { return overlaps(toggle.box, box); };
        if (is_listed(box) || std::ranges::any_of(view_.layout().toggles, is_within)) return;
        const std::vector<Rect> marks = view_.marks_in(box);
        const bool has_caret = overlaps_any(view_.layout().carets, box);
        const Rect caption = caption_of(box);
        const auto has_it_beside = [&](const Rect& other) {
            return other != box && other.x > caption.x && in_row(other, caption);
        };
        const bool has_caption = !caption.empty() && box.width < view_.whole().width - 4 &&
                                 (in_row(caption, box) || std::ranges::none_of(fields_in(view_), has_it_beside));
        const bool is_filled_in = has_caption && is_one_line(box) && marks.size() <= 2;
        if (!has_caret && !marks.empty() && !is_filled_in) return;
        const bool is_surface = !has_caret && !has_caption && !is_one_line(box);
        Element element{.role = is_surface ? Role::area : Role::text, .box = box, .focused = has_caret};
        if (element.is_field() && is_one_line(box)) {
            element.masked = std::ranges::any_of(marks, [&](const Rect& mark) { return is_masked(view_.ink(mark)); });
            std::string value;
            for (const Rect& mark : take_marks(box)) value += element.masked ? "" : read_(mark) + " ";
            if (!element.masked) element.value = normalised(value);
        }
        add(element);
    }

    std::string as_its_editor_has_it(const std::string& reading, const Rect& mark) const {
        std::string nearest = reading;
        size_t least = reading.size() / 4 + 1;
        for (const Element& editor : elements_) {
            if (!editor.value || !encloses(editor.box, mark)) continue;
            std::istringstream lines(*editor.value);
            for (std::string line; std::getline(lines, line);) {
                const size_t apart = edit_distance(normalised(line), reading);
                if (apart < least) nearest = normalised(line);
                least = std::min(least, apart);
            }
        }
        return nearest;
    }

    void add_mark(Rect mark) {
        const Thing thing = thing_around(view_, mark);
        const bool is_entry = !is_titled(window_);
        const Rect reach = is_entry ? Rect(0, mark.y, view_.whole().width, mark.height) : thing.box | mark;
        const Rect label = first_words(take_marks(reach));
        const Role role = thing.toggle   ? Role::checkbox
                          : is_entry     ? Role::menu
                          : thing.framed ? Role::button
                                         : Role::label;
        if (role == Role::label && (label.height < 5 || seen_.may_be_cut(window_, label))) return;
        add({.role = role,
             .box = thing.box | label,
             .label = label,
             .text = as_its_editor_has_it(read_(label), label),
             .enabled = role == Role::label || !object_to_state({}, thing, view_, false),
             .checked = thing.toggle && thing.toggle->on});
    }

    void name_by_caption(Element& element) const {
        const bool is_bare = element.label.empty() && element.role != Role::area && element.role != Role::button;
        if (!is_bare) return;
        const Rect caption = caption_of(element.box);
        if (caption.empty()) return;
        if (element.is_field()) element.label = caption;
        if (!element.text.empty()) return;
        const auto own =
            std::ranges::find_if(elements_, [&](const Element& e) { return !e.is_field() && e.label == caption; });
        element.text = own != elements_.end() ? own->text : read_(caption);
    }

    void sort() {
        const auto top = [&](const Element& element) {
            return is_one_line(element.box) ? centre(element.box).y : element.box.y;
        };
        std::ranges::stable_sort(elements_, {}, top);
        for (auto row = elements_.begin(); row != elements_.end();) {
            const int bottom = top(*row) + view_.line_height() / 2;
            const auto end = std::find_if(row, elements_.end(), [&](const Element& e) { return top(e) > bottom; });
            std::ranges::stable_sort(row, end, {}, [](const Element& element) { return element.box.x; });
            row = end;
        }
    }

    const Observation& seen_;
    const Window& window_;
    const View& view_;
    const MarkReader& read_;
    std::vector<Rect> free_;  ///< the marks that no element has yet
    std::vector<Element> elements_;
};

}  // namespace

std::vector<Element> elements_in(const Observation& seen, const Window& window, const std::vector<Widget>& widgets,
                                 const MarkReader& read) {
    return ElementList(seen, window, read).from(widgets);
}

Subject subject_of(const Element& element, const View& view, const std::vector<Widget>& widgets, bool in_popup) {
    if (element.is_field()) {
        for (const Rect& box : fields_in(view)) {
            if (box.contains(element.point()) && box.area() < 2 * element.box.area()) return {{.box = box}, Role::text};
        }
        return {{.box = element.box}, Role::text};
    }
    Subject subject = subject_at(view, element.point(), widgets, in_popup);
    if (!subject.thing.label.empty() && element.role != Role::slider) subject.point_matters = false;
    return subject;
}

}  // namespace stillclick
