#include "recorder/indicators.hpp"

#include <algorithm>
#include <utility>
#include "base/text.hpp"
#include "perception/elements/match.hpp"

namespace stillclick {
namespace {

constexpr size_t most_texts_read = 4;

bool is_in_status_bar(const Rect& text, const View& view) {
    return view.whole().height - text.br().y <= 2 * view.line_height();
}

/// How the text begins, with a sign in the place of each figure and of what is in quotes. Empty if it has neither.
std::string form_of(const std::string& text) {
    constexpr size_t longest = 5;
    std::u32string form;
    bool is_quoted = false;
    for (const char32_t character : to_utf32(text)) {
        const bool is_figure = character >= '0' && character <= '9';
        if (character == '"' || character == U'“' || character == U'”') {
            if (!std::exchange(is_quoted, !is_quoted)) form += '"';
        } else if (!is_quoted && (is_letter(character) || character == '|' || (is_figure && !form.ends_with('#')))) {
            form += is_figure ? U'#' : character;
        }
    }
    if (form.find_first_of(U"#\"") == std::u32string::npos) return {};
    // The words that follow a name tell what kind of thing it is.
    return to_utf8(form.substr(0, form.starts_with(U"\"|") ? 2 : longest));
}

std::string text_of(const Element& element, const View& view, Reader& reader) {
    return element.accessible ? element.text() : reader.guess(view.ink(element.label));
}

}  // namespace

void Indicators::learn(const ElementTree& before, const ElementTree& after, const std::string& chosen, bool is_in_text,
                       Reader& reader) {
    size_t read = 0;
    for (const Element& now : after.elements()) {
        if (now.label.empty() || !is_in_status_bar(now.label, after.view()) ||
            equal_in(before.view(), after.view(), now.label))
            continue;
        const auto was = std::ranges::find_if(before.elements(),
                                              [&](const Element& each) { return overlaps(each.label, now.label); });
        if ((was == before.elements().end() && !is_in_text) || ++read > most_texts_read) continue;
        const std::string text = text_of(now, after.view(), reader);
        const std::string old = was == before.elements().end() ? "" : text_of(*was, before.view(), reader);
        const bool names_it = !chosen.empty() && text.find('"' + chosen) != std::string::npos;
        if (text == old || (!is_in_text && !names_it && form_of(text) != form_of(old))) continue;
        forms_.insert(form_of(text));
        if (names_it) forms_.insert(form_of(old));
    }
    forms_.erase("");
}

bool Indicators::include(const Name& name) const {
    return name.is_text() && is_in_status_bar(name.look.box, *name.look.view) && forms_.contains(form_of(name.text));
}

}  // namespace stillclick
