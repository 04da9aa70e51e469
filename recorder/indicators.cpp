#include "recorder/indicators.hpp"

#include <algorithm>
#include "base/text.hpp"
#include "perception/elements/match.hpp"

namespace stillclick {
namespace {

constexpr size_t most_texts_read = 4;

bool is_in_status_bar(const Rect& text, const View& view) {
    return view.whole().height - text.br().y <= 2 * view.line_height();
}

/// The first words, without figures and without what is in quotes.
std::string form_of(const std::string& text) {
    constexpr size_t longest = 6;
    std::u32string form;
    bool is_quoted = false;
    for (const char32_t character : to_utf32(text)) {
        if (character == '"' || character == U'“' || character == U'”') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && is_letter(character) && form.size() < longest) {
            form += character;
        }
    }
    return to_utf8(form);
}

bool has_figure(const std::string& text) { return text.find_first_of("0123456789") != std::string::npos; }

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
        if (is_in_text) {
            if (has_figure(text)) forms_.insert(form_of(text));
            continue;
        }
        const std::string old = text_of(*was, before.view(), reader);
        const bool names_it = !chosen.empty() && text.find(chosen) != std::string::npos;
        if (text == old || !has_figure(text) || (!names_it && form_of(text) != form_of(old))) continue;
        if (!names_it || text.find('"' + chosen) != std::string::npos) forms_.insert(form_of(text));
        if (has_figure(old)) forms_.insert(form_of(old));
    }
}

bool Indicators::include(const Name& name) const {
    return name.is_text() && is_in_status_bar(name.look.box, *name.look.view) && has_figure(name.text) &&
           forms_.contains(form_of(name.text));
}

}  // namespace stillclick
