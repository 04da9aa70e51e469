#include "perception/vision/language.hpp"

#include <algorithm>

namespace stillclick {
namespace {

bool is_hangul(char32_t c) { return c >= 0xAC00 && c < 0xD7B0; }

bool looks_latin(char32_t c) {
    return std::u32string_view(U"АВЕКМНОРСТХаеорсухΑΒΕΖΗΙΚΜΝΟΡΤΥΧον").find(c) != std::u32string_view::npos;
}

}  // namespace

bool is_han(char32_t character) { return character >= 0x3400 && character < 0xA000; }

bool is_kana(char32_t character) { return character > 0x3040 && character < 0x3100; }

bool is_intricate(char32_t character) { return is_han(character) || is_kana(character) || is_hangul(character); }

Language language_of(std::u32string_view text) {
    const auto has_own_letter = [&](char32_t first, char32_t end) {
        return std::ranges::any_of(text, [&](char32_t c) { return c >= first && c < end && !looks_latin(c); });
    };
    if (std::ranges::any_of(text, is_kana)) return Language::japanese;
    if (std::ranges::any_of(text, is_hangul)) return Language::korean;
    if (std::ranges::any_of(text, is_han)) return Language::chinese;
    if (has_own_letter(U'Ѐ', U'Ԁ')) return Language::russian;
    return text.size() > 1 && has_own_letter(U'Ά', U'Ϗ') ? Language::greek : Language::english;
}

bool may_be_in(Language language, std::u32string_view text) {
    const Language told = language_of(text);
    return told == language ||
           (told == Language::chinese && (language == Language::japanese || language == Language::traditional_chinese));
}

}  // namespace stillclick
