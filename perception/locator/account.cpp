#include "perception/locator/account.hpp"

#include "base/text.hpp"

namespace stillclick {
namespace {

bool is_in_word(char32_t c) {
    if (c < 0x80) return std::isalnum(static_cast<int>(c)) != 0;
    const bool is_punctuation = c < 0xC0 || (c >= 0x2000 && c < 0x3040) || (c >= 0xFF00 && c < 0xFF21);
    return !is_punctuation;
}

/// Whether the characters beside a name, nearest first, carry it on.
bool continues(std::u32string_view beside) {
    if (beside.empty()) return false;
    if (is_in_word(beside[0])) return true;
    return std::u32string_view(U"-_.+@'").find(beside[0]) != std::u32string_view::npos && beside.size() > 1 &&
           is_in_word(beside[1]);
}

/// The name with the character on each side of it, and `*` for whatever lies beyond.
std::optional<Pattern> pattern_around(std::string_view text, std::string_view name) {
    const std::u32string all = to_utf32(normalised(text));
    const std::u32string part = to_utf32(normalised(name));
    for (size_t at = all.find(part); at != std::u32string::npos; at = all.find(part, at + 1)) {
        const std::u32string before(all.rend() - static_cast<ptrdiff_t>(at), all.rend());
        const std::u32string after = all.substr(at + part.size());
        if (continues(before) || continues(after)) continue;
        const Variables core{{"core", to_utf8(before.substr(0, 1) + part + after.substr(0, 1))}};
        return Pattern::parse(std::string(before.size() > 1 ? "*" : "") + "${core}" + (after.size() > 1 ? "*" : ""))
            .bound(core);
    }
    return {};
}

}  // namespace

bool has_name(std::string_view text, std::string_view name) { return pattern_around(text, name).has_value(); }

std::vector<Sighting> find_name(const View& view, const std::string& name, const Recognizers& recognizers) {
    std::vector<Sighting> found;
    for (const Element& element : recognizers.tree().elements()) {
        if (element.spelled && !element.covered && has_name(element.text(), name) &&
            !is_contradicted(element, view, recognizers.reader)) {
            found.push_back({element.label, "accessibility"});
        }
    }
    if (!found.empty()) return found;
    for (const Mark& mark : view.layout().marks) {
        const Ink ink = view.ink(mark.box);
        const auto pattern = pattern_around(recognizers.reader.guess(ink, name), name);
        if (pattern && recognizers.reader.confirms(ink, *pattern)) found.push_back({mark.box, "OCR"});
    }
    return found;
}

}  // namespace stillclick
