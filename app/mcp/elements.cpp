#include "app/mcp/elements.hpp"

#include <sstream>

#include "base/text.hpp"
#include "perception/elements/segmented.hpp"
#include "perception/locator/state.hpp"

namespace stillclick {
namespace {

constexpr size_t longest_text = 2000;

std::string shortened(const std::string& text) {
    const std::u32string characters = to_utf32(text);
    return characters.size() <= longest_text ? text : to_utf8(characters.substr(0, longest_text)) + "...";
}

class ElementList {
public:
    ElementList(const Observation& seen, const Window& window, const ElementTree& tree, const MarkReader& read)
        : seen_(seen), window_(window), tree_(tree), view_(tree.view()), read_(read) {}

    std::vector<ListedElement> make() {
        for (const Element& element : tree_.elements()) {
            if (element.is_container() || element.covered) continue;
            element.accessible ? add_accessible(element) : add_segmented(element);
        }
        for (ListedElement& element : elements_) name_by_caption(element);
        sort();
        return std::move(elements_);
    }

private:
    void add(ListedElement element) {
        element.window = window_.id;
        element.is_one_line = view_.is_one_line(element.box);
        const auto covers = seen_.covers(window_, {element.point(), Size(1, 1)});
        const auto is_tooltip = [](const Window* cover) { return cover->kind == WindowKind::tooltip; };
        if (std::ranges::all_of(covers, is_tooltip)) elements_.push_back(std::move(element));
    }

    void add_accessible(const Element& from) {
        const bool is_bare = from.name.empty() && from.label.empty();
        if ((from.role == Role::area && view_.is_one_line(from.box)) || (from.role == Role::item && is_bare)) return;
        ListedElement element{.role = from.role,
                              .box = from.box,
                              .text = shortened(from.name),
                              .enabled = from.enabled,
                              .focused = from.focused,
                              .masked = from.password,
                              .checked = from.checked};
        if ((element.is_field() && !from.password) || (from.addressed && !from.value.empty()))
            element.value = shortened(from.value);
        if (!element.is_field() && from.role != Role::area) element.label = from.label;
        if (element.text.empty() && !element.label.empty()) element.text = read_(element.label);
        add(element);
    }

    void add_segmented(const Element& from) {
        ListedElement element{.role = from.role,
                              .box = from.box,
                              .label = from.label,
                              .focused = from.focused,
                              .masked = from.password,
                              .checked = from.checked};
        if (!is_titled(window_)) return add_entry(element);
        if (element.is_field() && view_.is_one_line(from.box) && !from.password) {
            std::string value;
            for (const Rect& mark : view_.marks_in(from.box)) value += read_(mark) + " ";
            element.value = normalised(value);
        }
        if (from.role == Role::label && seen_.may_be_cut(window_, from.label)) return;
        if (!from.label.empty()) read_label(element);
        add(element);
    }

    /// A line of a menu is one entry, with its icon and its shortcut.
    void add_entry(ListedElement element) {
        const auto is_its_line = [&](const ListedElement& other) { return in_row(other.box, element.box); };
        if (element.label.empty() || std::ranges::any_of(elements_, is_its_line)) return;
        std::vector<Rect> line = view_.marks_in(view_.whole());
        std::erase_if(line, [&](const Rect& mark) { return !in_row(mark, element.label); });
        element.label = first_words(line);
        element.box |= element.label;
        if (element.role != Role::checkbox) element.role = Role::menu;
        read_label(element);
        add(element);
    }

    void read_label(ListedElement& element) const {
        element.text = read_(element.label);
        if (const Element* editor = tree_.at(centre(element.label)))
            element.text = nearest_line(editor->value, element.text).value_or(element.text);
        element.enabled =
            element.role == Role::label || !object_to_state({}, match_around(view_, element.label), view_, false);
    }

    void name_by_caption(ListedElement& element) const {
        const bool is_bare = element.label.empty() && element.role != Role::area && element.role != Role::button;
        if (!is_bare) return;
        const Rect caption = caption_of(element.box, tree_.elements(), view_);
        if (caption.empty()) return;
        if (element.is_field()) element.label = caption;
        if (!element.text.empty()) return;
        const auto own = std::ranges::find_if(
            elements_, [&](const ListedElement& e) { return !e.is_field() && e.label == caption; });
        element.text = own != elements_.end() ? own->text : read_(caption);
    }

    void sort() {
        const auto top = [&](const ListedElement& element) {
            return view_.is_one_line(element.box) ? centre(element.box).y : element.box.y;
        };
        std::ranges::stable_sort(elements_, {}, top);
        for (auto row = elements_.begin(); row != elements_.end();) {
            const int bottom = top(*row) + view_.line_height() / 2;
            const auto end =
                std::find_if(row, elements_.end(), [&](const ListedElement& e) { return top(e) > bottom; });
            std::ranges::stable_sort(row, end, {}, [](const ListedElement& element) { return element.box.x; });
            row = end;
        }
    }

    const Observation& seen_;
    const Window& window_;
    const ElementTree& tree_;
    const View& view_;
    const MarkReader& read_;

    std::vector<ListedElement> elements_;
};

}  // namespace

std::vector<ListedElement> elements_in(const Observation& seen, const Window& window, const ElementTree& tree,
                                       const MarkReader& read) {
    return ElementList(seen, window, tree, read).make();
}

Subject subject_of(const ListedElement& element, const ElementTree& tree, bool in_popup) {
    const View& view = tree.view();
    if (element.is_field()) {
        for (const Rect& box : fields_in(view)) {
            if (box.contains(element.point()) && box.area() < 2 * element.box.area()) return {{.box = box}, Role::text};
        }
        return {{.box = element.box}, Role::text};
    }
    Subject subject = subject_at(tree, element.point(), in_popup);
    if (!subject.match.label.empty() && element.role != Role::slider) subject.point_matters = false;
    return subject;
}

}  // namespace stillclick
