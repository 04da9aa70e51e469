#pragma once

#include <array>
#include <string_view>

namespace stillclick {

/// Each stands for its script: English for all of Latin, and Russian for Cyrillic.
enum class Language { english, chinese, russian, greek, japanese, korean, traditional_chinese };

struct LanguageModel {
    Language language;
    const char* name;
    const char* model;  ///< Tesseract's
    const char* package;
};

inline constexpr std::array<LanguageModel, 7> language_models{
    {{Language::english, "English", "eng", "tesseract-ocr-eng"},
     {Language::chinese, "Chinese", "chi_sim", "tesseract-ocr-chi-sim"},
     {Language::russian, "Russian", "rus", "tesseract-ocr-rus"},
     {Language::greek, "Greek", "ell", "tesseract-ocr-ell"},
     {Language::japanese, "Japanese", "jpn", "tesseract-ocr-jpn"},
     {Language::korean, "Korean", "kor", "tesseract-ocr-kor"},
     {Language::traditional_chinese, "traditional Chinese", "chi_tra", "tesseract-ocr-chi-tra"}}};

bool is_han(char32_t character);
bool is_kana(char32_t character);
/// Chinese, Japanese or Korean: a square glyph of many strokes.
bool is_intricate(char32_t character);

/// The language that the text's letters tell. Letters that look Latin tell none.
Language language_of(std::u32string_view text);

/// As language_of(), but Chinese characters alone may also be Japanese or traditional.
bool may_be_in(Language language, std::u32string_view text);

}  // namespace stillclick
