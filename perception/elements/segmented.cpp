#include "perception/elements/segmented.hpp"

#include <algorithm>

#include "perception/elements/match.hpp"

namespace stillclick {
namespace {

class Segmenter {
public:
    Segmenter(std::vector<Element>& elements, const View& view)
        : elements_(elements), view_(view), fields_(fields_in(view)), free_(view.marks_in(view.whole())) {}

    void run() {
        std::erase_if(free_, is_speck);
        for (const Element& element : elements_) {
            // The lines of an editor stay, since they can be clicked.
            const bool keeps_its_marks =
                view_.is_one_line(element.box) || element.role == Role::label || element.role == Role::button;
            if (!element.covered && element.role != Role::area && keeps_its_marks) take_marks(element.box);
        }
        for (const Rect& box : fields_) add_field(box);
        while (!free_.empty()) add_mark(free_.front());
        for (const Toggle& toggle : view_.layout().toggles) {
            if (!is_taken(toggle.box)) add({.role = Role::checkbox, .box = toggle.box, .checked = toggle.on});
        }
        for (const Panel& panel : view_.layout().panels) add_group(panel.box);
    }

private:
    void add(const Widget& widget, const Rect& label = {}) { elements_.push_back({widget, false, label}); }

    bool is_taken(const Rect& box) const {
        return std::ranges::any_of(elements_, [&](const Element& element) {
            return element.role != Role::area && !element.covered &&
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

    /// A box with words in it may as well be a bar or a highlighted row. A caret or a caption makes it a field.
    void add_field(const Rect& box) {
        const auto is_within = [&](const Toggle& toggle) { return overlaps(toggle.box, box); };
        const auto is_its_button = [&](const Panel& panel) {
            const auto button = encloses(grown(box, -6, -6), panel.box) ? as_button(view_, panel.box) : std::nullopt;
            return button && wordy(button->label) && panel.box.height > 3 * button->label.height / 2;
        };
        if (is_taken(box) || std::ranges::any_of(view_.layout().toggles, is_within) ||
            std::ranges::any_of(view_.layout().panels, is_its_button))
            return;
        const std::vector<Rect> marks = view_.marks_in(box);
        const bool has_caret = overlaps_any(view_.layout().carets, box);
        const Rect caption = caption_of(box, elements_, view_);
        const auto has_it_beside = [&](const Rect& other) {
            return other != box && other.x > caption.x && in_row(other, caption);
        };
        const bool has_caption = !caption.empty() && box.width < view_.whole().width - 4 &&
                                 (in_row(caption, box) || std::ranges::none_of(fields_, has_it_beside));
        const bool is_one_line = view_.is_one_line(box);
        const bool is_filled_in = has_caption && is_one_line && marks.size() <= 2;
        if (!has_caret && !marks.empty() && !is_filled_in) return;
        const bool is_surface = !has_caret && !has_caption && !is_one_line;
        const auto is_mask = [&](const Rect& mark) { return is_masked(view_.ink(mark)); };
        if (is_one_line) take_marks(box);
        add({.role = is_surface ? Role::area : Role::text,
             .box = box,
             .focused = has_caret,
             .password = is_one_line && std::ranges::any_of(marks, is_mask)});
    }

    void add_mark(Rect mark) {
        const Match match = match_around(view_, mark);
        const Rect label = first_words(take_marks(match.box | mark));
        const Role role = match.toggle ? Role::checkbox : match.framed ? Role::button : Role::label;
        if (role == Role::label && label.height < 5) return;
        add({.role = role, .box = match.box | label, .checked = match.toggle && match.toggle->on}, label);
    }

    void add_group(const Rect& box) {
        size_t members = 0;
        for (const Element& element : elements_) {
            if (element.covered) continue;
            if (same_place(element.box, box)) return;
            members += !element.is_container() && encloses(box, element.box) ? 1 : 0;
        }
        if (members > 1) add({.box = box, .container = view_.is_one_line(box) ? Container::row : Container::group});
    }

    std::vector<Element>& elements_;
    const View& view_;
    std::vector<Rect> fields_;
    std::vector<Rect> free_;  ///< the marks that no element has yet
};

}  // namespace

void add_segmented(std::vector<Element>& elements, const View& view) { Segmenter(elements, view).run(); }

Rect caption_of(const Rect& box, const std::vector<Element>& elements, const View& view) {
    const auto rank = [&](const Rect& mark) {
        if (in_row(mark, box) && mark.br().x <= box.x) return std::tuple(0, !wordy(mark), box.x - mark.br().x);
        const bool is_above = mark.br().y <= box.y && gap(mark, box).x == 0 && gap(mark, box).y <= 2 * mark.height;
        return std::tuple(is_above ? 1 : 2, !wordy(mark), gap(mark, box).y + std::abs(mark.x - box.x));
    };
    std::vector<Rect> marks = view.marks_in(view.whole());
    std::erase_if(marks, [&](const Rect& mark) {
        if (std::get<0>(rank(mark)) == 2) return true;
        const auto panel = view.panel_around(mark);
        const auto is_its_control = [&](const Element& each) {
            return each.role != Role::label && each.role != Role::text && each.label == mark;
        };
        return (panel && !panel->box.contains(centre(box))) || std::ranges::any_of(elements, is_its_control);
    });
    return marks.empty() ? Rect() : std::ranges::min(marks, {}, rank);
}

}  // namespace stillclick
