#include "app/mcp/changes.hpp"

#include "base/text.hpp"
#include "perception/elements/match.hpp"
#include "perception/locator/present_time.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

/// A fill that differs by no more is only lighting up or down.
constexpr int faint_shade = 24;

std::string timeless(const std::string& text, std::time_t when) {
    Variables parts;
    for (const std::string& time : present_times(text, when)) parts[time] = "*";
    return Pattern::generalised(text, parts).source();
}

/// OCR may take one of the figures for a letter.
bool differ_in_figures(const std::string& a, const std::string& b) {
    const std::string form = without_figures(a), other = without_figures(b);
    return (form != a || other != b) && edit_distance(form, other) <= 2;
}

/// Such as a scroll bar that shows only for a while.
bool is_bar(const Rect& box, const View& view) {
    return 3 * std::min(box.width, box.height) <= 2 * view.line_height() && box.height >= 3 * view.line_height();
}

/// One window, before and now.
class WindowChanges {
public:
    WindowChanges(ChangeFinder& finder, const Window& window, const View& before, const View& now,
                  std::vector<Rect> hidden)
        : finder_(finder), window_(window), before_(before), now_(now), hidden_(std::move(hidden)) {}

    std::optional<RealChange> find() const {
        std::optional<RealChange> found;
        for (const Rect& box : differences(before_.pixels(), now_.pixels(), hidden_)) {
            auto change = judge(box);
            if (change && !change->may_be_tick) return change;
            if (change) found = std::move(change);
        }
        return found;
    }

private:
    std::vector<Rect> marks_at(const View& view, const Rect& box) const {
        std::vector<Rect> marks;
        for (const Mark& mark : view.layout().marks) {
            const bool may_be_cut = overlaps_any(hidden_, grown(mark.box, mark.box.height, 1));
            if (overlaps(mark.box, box) && !may_be_cut && !is_bar(mark.box, view)) marks.push_back(mark.box);
        }
        return marks;
    }

    std::string text_of(const View& view, const std::vector<Rect>& marks) const {
        std::string text;
        for (const Rect& mark : marks) text += finder_.reader.likeliest(view.ink(mark));
        return text;
    }

    bool is_caret(const Rect& box) const {
        const auto is_it = [&](const Rect& caret) { return encloses(grown(caret, 2, 2), box); };
        return std::ranges::any_of(before_.layout().carets, is_it) || std::ranges::any_of(now_.layout().carets, is_it);
    }

    bool same_toggles(const Rect& box) const {
        return std::ranges::all_of(before_.layout().toggles, [&](const Toggle& was) {
            return !overlaps(was.box, box) || std::ranges::none_of(now_.layout().toggles, [&](const Toggle& is) {
                return overlaps(is.box, was.box) && is.on != was.on;
            });
        });
    }

    bool same_colours(const Rect& box, const std::vector<Rect>& marks) const {
        const auto keeps_its_own = [&](const Rect& mark) {
            return colour_distance(before_.ink(mark).colour, now_.ink(mark).colour) <= faint_shade;
        };
        const bool is_line = 3 * std::min(box.width, box.height) <= 2 * now_.line_height();
        return std::ranges::all_of(marks, keeps_its_own) &&
               (is_line || colour_distance(before_.main_colour(box), now_.main_colour(box)) <= faint_shade);
    }

    bool caret_has_moved() const {
        const auto &was = before_.layout().carets, &is = now_.layout().carets;
        return was.size() == 1 && is.size() == 1 && !overlaps(grown(was[0], 2, 0), is[0]);
    }

    std::optional<RealChange> judge(const Rect& box) const {
        const auto changed = [&](const std::string& what, bool may_be_tick) -> std::optional<RealChange> {
            if (may_be_tick && overlaps_any(finder_.live[window_.id], box)) return {};
            return RealChange{what + " in " + describe(window_), window_.id, box, may_be_tick};
        };
        if (caret_has_moved()) return changed("the caret has moved", false);
        if (is_caret(box)) return {};
        if (!same_toggles(box)) return changed("a tick has changed", false);
        const std::vector<Rect> was = marks_at(before_, box);
        const std::vector<Rect> is = marks_at(now_, box);
        const auto is_same = [&](const Rect& a, const Rect& b) {
            return same_place(a, b) && same_ink(before_.ink(a), now_.ink(b));
        };
        if (std::ranges::equal(was, is, is_same)) {
            if (finder_.after_guards || same_colours(box, is)) return {};
            return changed("a colour has changed", is.empty());
        }
        constexpr size_t most_marks_of_a_clock = 4;
        if (std::max(was.size(), is.size()) > most_marks_of_a_clock) return changed("text has changed", false);
        const std::string old_text = text_of(before_, was);
        const std::string text = text_of(now_, is);
        const std::time_t present = std::time(nullptr);
        if (!present_times(text, present).empty() && timeless(old_text, finder_.then) == timeless(text, present))
            return {};
        const bool has_words = std::ranges::any_of(was, wordy) || std::ranges::any_of(is, wordy);
        return changed(has_words ? "text has changed" : "a sign has changed",
                       !has_words || differ_in_figures(old_text, text));
    }

    ChangeFinder& finder_;
    const Window& window_;
    const View& before_;
    const View& now_;
    std::vector<Rect> hidden_;
};

/// The boxes of the window that others hide.
std::vector<Rect> hidden_in(const Observation& seen, const Window& window, bool with_tooltips) {
    std::vector<Rect> boxes;
    for (const Window* cover : seen.covers(window, bounds(window.pixels))) {
        if (with_tooltips || cover->kind != WindowKind::tooltip)
            boxes.push_back((cover->outer & window.box) - window.box.tl());
    }
    return boxes;
}

}  // namespace

std::string without_figures(const std::string& text) {
    std::string form;
    for (const char letter : text) {
        const bool is_digit = letter >= '0' && letter <= '9';
        if (!is_digit || !form.ends_with('#')) form += is_digit ? '#' : letter;
    }
    return form;
}

std::optional<RealChange> ChangeFinder::between(const Observation& before, const Observation& now) {
    for (const Window* was : before.app_windows()) {
        if (!now.views.contains(was->id)) return RealChange{describe(*was) + " has closed"};
    }
    std::optional<RealChange> found;
    for (const Window* window : now.app_windows()) {
        const auto whole = [&](const char* what) { return RealChange{describe(*window) + what}; };
        if (!before.views.contains(window->id)) return whole(" has opened");
        const Window& was = *before.window(window->id);
        if (was.title != window->title && timeless(was.title, then) != timeless(window->title, std::time(nullptr))) {
            return whole(" had another title");
        }
        if (was.box != window->box) return whole(" has moved");
        if (!after_guards && hidden_in(before, was, false) != hidden_in(now, *window, false)) {
            return whole(" is covered otherwise");
        }
        const bool has_focus = now.scene.focus == window->id;
        if (!after_guards && has_focus != (before.scene.focus == window->id)) {
            return whole(has_focus ? " has got the focus" : " has lost the focus");
        }
        if (&before.view(was) == &now.view(*window)) continue;
        std::vector<Rect> hidden = hidden_in(before, was, true);
        std::ranges::copy(hidden_in(now, *window, true), std::back_inserter(hidden));
        auto change = WindowChanges(*this, *window, before.view(was), now.view(*window), hidden).find();
        if (change && !change->may_be_tick) return change;
        if (change) found = std::move(change);
    }
    return found;
}

}  // namespace stillclick
