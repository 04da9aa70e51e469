#include "vision/reader.hpp"

#include "vision/ocr.hpp"

namespace stillclick {
namespace {

Language language_of(std::string_view text) {
    return std::ranges::any_of(text, [](char c) { return uchar(c) >= 0xE3; }) ? Language::chinese : Language::english;
}

}  // namespace

struct Reader::State {
    Ocr ocr;
};

Reader::Reader() : state_(std::make_unique<State>()) {}
Reader::~Reader() = default;

std::string Reader::guess(const Ink& ink, std::string_view hint) {
    return state_->ocr.read(ink.coverage, language_of(hint), 0).text;
}

std::optional<std::string> Reader::read(const Ink& ink) {
    const Reading first = state_->ocr.read(ink.coverage, Language::english, 0);
    if (first.confidence < 90 || !confirms(ink, Pattern::literal(first.text))) return {};
    return first.text;
}

bool Reader::confirms(const Ink& ink, const Pattern& pattern, const Ink* /*recorded*/) {
    for (int variant = 0; variant < 3; ++variant) {
        if (!pattern.matches(state_->ocr.read(ink.coverage, language_of(pattern.source()), variant).text)) return false;
    }
    return true;
}

}  // namespace stillclick
