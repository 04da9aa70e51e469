#include "perception/locator/captions.hpp"

#include <algorithm>
#include "base/text.hpp"
#include "perception/elements/match.hpp"
#include "perception/vision/glyphs.hpp"

namespace stillclick {
namespace {

constexpr ptrdiff_t most_texts_read = 24;
constexpr int most_colour_distance = 48;

bool is_plain_text(const Element& element) {
    const bool has_text = element.accessible ? element.spelled : element.label.height >= 5;
    return has_text && !element.header &&
           (element.role == Role::label || element.role == Role::item || element.role == Role::link);
}

std::string letters_of(const std::string& text) {
    std::u32string characters = to_utf32(text);
    std::erase_if(characters, [](char32_t character) { return !is_letter(character); });
    return to_utf8(characters);
}

}  // namespace

Captions::Captions(const Recognizers& recognizers, const Rect& caption, const Rect& area,
                   const std::vector<Rect>& taken)
    : view_(recognizers.tree().view()),
      reader_(recognizers.reader),
      own_{caption, caption, recognizers.tree().owner_of(caption)} {
    if (own_.element != nullptr) own_.box |= own_.element->box;
    for (const Element& element : recognizers.tree().elements()) {
        const bool is_text = is_plain_text(element);
        const Rect& place = is_text ? element.label : element.box;
        if (element.covered || element.role == Role::area || !area.contains(centre(place)) || overlaps(place, caption))
            continue;
        if (std::ranges::any_of(taken, [&](const Rect& box) { return box.contains(centre(place)); })) continue;
        if (is_text) {
            texts_.push_back({element.label, element.box | element.label, &element});
        } else if (element.role != Role::label && element.role != Role::item) {
            controls_.push_back(element.box);
        }
    }
    std::ranges::stable_sort(texts_, {}, [&](const Text& text) { return cv::norm(gap(text.ink, caption)); });
}

std::string Captions::reading_of(const Text& text) const {
    if (text.element != nullptr && text.element->accessible) return text.element->text();
    const bool is_worth_reading = &text == &own_ || &text - texts_.data() < most_texts_read ||
                                  in_row(text.ink, own_.ink) || gap(text.ink, own_.ink).x == 0;
    return is_worth_reading ? reader_.guess(view_.ink(text.ink)) : std::string();
}

bool Captions::is_alike(const Text& text) const {
    if (3 * std::min(text.ink.width, own_.ink.width) < 2 * std::max(text.ink.width, own_.ink.width)) return false;
    const std::string words = letters_of(reading_of(own_));
    // OCR may take a figure for a letter.
    return words.size() >= 2 && edit_distance(letters_of(reading_of(text)), words) <= words.size() / 6;
}

bool Captions::may_be_unit(const Text& text) const {
    const std::string reading = reading_of(text);
    return to_utf32(reading).size() <= 3 || lowered(reading) == reading;
}

bool Captions::is_bolder(const Text& text, const Text& other) const {
    return stroke_width(view_.ink(text.ink).coverage) > 1.3 * stroke_width(view_.ink(other.ink).coverage);
}

bool Captions::is_peer(const Text& text) const {
    if (is_alike(text)) return true;
    const Ink ink = view_.ink(text.ink);
    const Ink caption = view_.ink(own_.ink);
    // A selected row has other colours altogether.
    if (colour_distance(ink.paper, caption.paper) <= most_colour_distance &&
        colour_distance(ink.colour, caption.colour) > most_colour_distance)
        return false;
    const std::u32string read = to_utf32(reading_of(text));
    const std::u32string own = to_utf32(reading_of(own_));
    return read.empty() || own.empty() || is_letter(read.front()) == is_letter(own.front());
}

}  // namespace stillclick
