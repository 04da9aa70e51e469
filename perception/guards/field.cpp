#include "perception/guards/field.hpp"

#include <fmt/core.h>
#include <algorithm>
#include "base/text.hpp"
#include "perception/elements/parts.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

bool is_punctuation(char32_t character) { return !is_letter(character) && (character < '0' || character > '9'); }

/// The field may have moved, as a page scrolls to what has the focus.
const Element* element_of(const Match& field, const ElementTree& tree) {
    const Element* found = nullptr;
    for (const Element& each : tree.elements()) {
        if (!each.accessible || each.role != Role::text) continue;
        if (field.widget && !each.handle.empty() && each.handle == field.widget->handle) return &each;
        if (field.box.contains(centre(each.box)) || each.box.contains(centre(field.box)))
            found = found == nullptr || each.focused ? &each : found;
    }
    return found;
}

/// The ink of a field's text, without the arrows and icons that it had before the text too.
Rect text_in(const Rect& field, const View& view) {
    std::vector<Rect> marks = view.marks_in(grown(field, 1, 1));
    std::ranges::sort(marks, {}, &Rect::x);
    Rect all = first_words(marks);
    for (const Rect& mark : marks) {
        if (in_row(mark, all) && gap(mark, all).x <= all.height) all |= mark;
    }
    return all;
}

std::optional<std::string> other_text_by_pixels(const Rect& field, const std::string& text, const View& before,
                                                const View& view, Reader& reader) {
    const std::string wanted = normalised(text);
    const Rect shown = text_in(field, view);
    const Rect was = text_in(field, before);
    if (shown.empty())
        return wanted.empty() || !equal_in(before, view, field) ? std::nullopt : std::optional("nothing in it");
    const Ink ink = text_ink(shown, view, reader);
    if (is_masked(ink) || (!wanted.empty() && reader.confirms(ink, Pattern::literal(wanted)))) return {};
    const bool is_unchanged = !was.empty() && same_ink(before.ink(was), view.ink(shown));
    const std::string reading = reader.guess(ink, wanted);
    if (wanted.empty())
        return is_unchanged && wordy(shown) && contrast(ink) > 0.7 * view.ordinary_contrast()
                   ? std::optional("its old text")
                   : std::nullopt;
    if (!view.is_one_line(field))
        return is_unchanged && view.marks_in(field) == before.marks_in(field) ? std::optional("its old text")
                                                                              : std::nullopt;

    const std::optional<std::string> sure = reader.read(ink);
    const std::string held = sure.value_or(reading);
    if (holds_text(held, wanted, was.empty() ? "" : reader.guess(before.ink(was)))) return {};
    // A long text has scrolled, and its end shows.
    const bool is_full = shown.width + 3 * shown.height >= field.width;
    if (is_full && held.size() < wanted.size() &&
        edit_distance(held, wanted.substr(wanted.size() - held.size())) <= 2 + held.size() / 8)
        return {};
    const bool is_other_length = 4 * std::abs(std::ssize(held) - std::ssize(wanted)) > std::ssize(wanted) + 4 &&
                                 (held.starts_with(wanted) || wanted.starts_with(held));
    return sure || is_unchanged || is_other_length ? std::optional(fmt::format("\"{}\"", held)) : std::nullopt;
}

}  // namespace

bool is_one_line_field(const Match& field, const ElementTree& tree) {
    if (const Element* element = element_of(field, tree))
        return !element->multi_line && tree.view().is_one_line(element->box);
    return field.box.height < 4 * tree.view().line_height();
}

std::optional<Match> focused_field(const ElementTree& tree) {
    for (const Element& each : tree.elements()) {
        if (each.role == Role::text && each.focused) return Match{.box = each.box, .widget = each};
    }
    return {};
}

bool took_the_focus(const Match& field, const View& before, const Window& window, Sensors& sensors,
                    const Round& round) {
    const View& view = round.seen->view(window);
    if (overlaps_any(view.layout().carets, field.box)) return true;
    const ElementTree& tree = sensors.tree(*round.seen, window);
    const Element* own = element_of(field, tree);
    if (own != nullptr && own->focused) return true;
    const auto is_focused_elsewhere = [&](const Element& each) {
        return each.focused && !overlaps(each.box, field.box);
    };
    return !equal_in(before, view, grown(field.box, 2, 2) & view.whole()) &&
           std::ranges::none_of(tree.elements(), is_focused_elsewhere);
}

bool holds_text(const std::string& held, const std::string& text, const std::string& earlier) {
    const std::u32string wanted = to_utf32(normalised(text));
    const auto is_masked_form = [&](std::u32string_view shown) {
        size_t next = 0;
        for (const char32_t character : shown) {
            if (next < wanted.size() && character == wanted[next]) {
                ++next;
            } else if (!is_punctuation(character)) {
                return false;
            }
        }
        return next == wanted.size();
    };
    const std::u32string shown = to_utf32(normalised(held));
    if (is_masked_form(shown)) return true;
    const std::u32string old = to_utf32(normalised(earlier));
    const size_t first = old.find_first_of(U"0123456789");
    if (first == std::u32string::npos) return false;
    const std::u32string prefix = old.substr(0, first);
    const std::u32string unit = old.substr(old.find_last_of(U"0123456789") + 1);
    return shown.size() > prefix.size() + unit.size() && shown.starts_with(prefix) && shown.ends_with(unit) &&
           is_masked_form(std::u32string_view(shown).substr(prefix.size(), shown.size() - prefix.size() - unit.size()));
}

std::optional<std::string> other_text_in(const Match& field, const std::string& text, const View& before,
                                         const ElementTree& tree, Reader& reader) {
    const Element* element = element_of(field, tree);
    if (element == nullptr || element->password)
        return other_text_by_pixels(element != nullptr ? element->box : field.box, text, before, tree.view(), reader);
    const std::string earlier = element->has_parts && field.widget ? field.widget->value : "";
    const bool is_cut = to_utf32(element->value).size() >= longest_value;
    if (is_cut ? normalised(text).starts_with(normalised(element->value)) : holds_text(element->value, text, earlier))
        return {};
    // A browser's tree lags behind its pixels.
    const Rect shown = text_in(element->box, tree.view());
    const bool has_room = shown.width + 3 * shown.height < element->box.width && !element->multi_line;
    if (!shown.empty() && has_room && !text.empty() && reader.confirms(tree.view().ink(shown), Pattern::literal(text)))
        return {};
    return element->value.empty() ? "nothing in it" : fmt::format("\"{}\"", normalised(element->value));
}

}  // namespace stillclick
