#include "perception/vision/reader.hpp"

#include <atomic>
#include <future>
#include <map>
#include <ranges>
#include <unordered_map>

#include "base/text.hpp"
#include "perception/vision/excerpts.hpp"
#include "perception/vision/glyphs.hpp"
#include "perception/vision/lookalikes.hpp"
#include "perception/vision/ocr.hpp"
#include "perception/vision/proof.hpp"
#include "perception/vision/spelling.hpp"

namespace stillclick {
namespace {

/// A taller mark is no line of text, and would only cost time.
constexpr int tallest_line = 200;
constexpr size_t most_memories = 4096;

bool could_be_text(const cv::Mat& coverage) { return !coverage.empty() && coverage.rows <= tallest_line; }

/// OCR often takes one for a space.
std::u32string without_underscores(std::u32string text) {
    std::ranges::replace(text, U'_', U' ');
    return text;
}

/// What has been found out about one mark.
struct Memory {
    std::map<std::pair<Language, int>, Reading> readings;
    std::map<std::u32string, Verdict> verdicts;
    std::optional<std::optional<std::string>> text;
    std::optional<std::optional<char32_t>> key;
};

}  // namespace

struct Reader::State {
    Memory& memory_of(const cv::Mat& coverage) {
        std::string key = std::to_string(coverage.cols) + ' ';
        for (int y = 0; y < coverage.rows; ++y) key.append(coverage.ptr<char>(y), coverage.cols);
        return memories[key];
    }

    const Reading& reading(const cv::Mat& coverage, Language language, int variant) {
        checkpoint();
        auto& known = memory_of(coverage).readings;
        const std::pair key(language, variant);
        if (!known.contains(key)) known.emplace(key, ocr.read(coverage, language, variant));
        return known[key];
    }

    /// The first reading, in the hint's language. Of those after Chinese, one whose model is missing is not read.
    const Reading& reading_like(const cv::Mat& coverage, std::u32string_view hint) {
        const Language told = may_be_in(spoken, hint) ? spoken : language_of(hint);
        return reading(coverage, told <= Language::chinese || ocr.knows(told) ? told : Language::english, 0);
    }

    Prover& prover() { return prover_slot ? *prover_slot : prover_slot.emplace(checkpoint); }

    Verdict verdict(const cv::Mat& coverage, const std::u32string& text) {
        if (!has_proportions_of(coverage, text)) return Verdict::unlike;
        auto& verdicts = memory_of(coverage).verdicts;
        if (const auto known = verdicts.find(text); known != verdicts.end()) return known->second;
        Verdict best = Verdict::unlike;
        for (const std::u32string& spelling : spellings(text)) {
            if (best != Verdict::proven) best = std::max(best, prover().prove(coverage, spelling));
        }
        return verdicts[text] = best;
    }

    /// The proof where the font is not at hand: every reading gives the text, and the glyphs are built as it needs.
    bool is_read_as(const cv::Mat& coverage, const std::u32string& text) {
        const Language language = language_of(text);
        // Nothing but its font tells a lone letter from the figure that it looks like.
        const bool has_a_double =
            text.size() == 1 && std::u32string_view(U"0OoQ1lI|").find(text[0]) != std::u32string_view::npos;
        if (language > Language::chinese || has_a_double) return false;
        if (language == Language::english && !has_anatomy_of(coverage, text)) return false;
        double confidence = 0;
        for (int variant = 0; variant < Ocr::variants; ++variant) {
            const Reading& one = reading(coverage, language, variant);
            if (!same_but_for_spacing(one.text, text)) return false;
            confidence += one.confidence / Ocr::variants;
        }
        return confidence >= (language == Language::chinese ? 98.5 : 96);
    }

    bool says(const cv::Mat& coverage, const std::u32string& text) {
        const Verdict found = verdict(coverage, text);
        if (found == Verdict::proven || (found == Verdict::open && is_read_as(coverage, text))) return true;
        const auto is_proven = [&](const cv::Mat& part, const std::u32string& words) {
            return verdict(part, words) == Verdict::proven;
        };
        return text.find(U' ') != std::u32string::npos && has_proportions_of(coverage, text) &&
               without_underscores(reading_like(coverage, text).text) == without_underscores(text) &&
               holds_in_two_parts(coverage, text, is_proven);
    }

    /// The candidate, or the lookalike of it, that the mark is proven to say and no other text could.
    std::optional<std::u32string> settle(const cv::Mat& coverage, const std::u32string& candidate) {
        const Verdict found = verdict(coverage, candidate);
        if (found == Verdict::proven)
            return prover().is_only_reading(coverage, candidate) ? std::optional(candidate) : std::nullopt;
        if (found == Verdict::refuted) return prover().mended(coverage, candidate);
        return {};
    }

    std::optional<std::u32string> read_in(const cv::Mat& coverage, Language language) {
        std::vector<std::u32string> tried;
        for (int variant = 0; variant < Ocr::variants; ++variant) {
            for (const std::u32string& candidate : meanings(reading(coverage, language, variant).text)) {
                if (!may_be_in(language, candidate) || std::ranges::count(tried, candidate) > 0) continue;
                tried.push_back(candidate);
                if (auto text = settle(coverage, candidate)) return text;
            }
            if (variant == 1 && std::ranges::all_of(tried, [&](const auto& text) {
                    return verdict(coverage, text) == Verdict::unlike;
                }))
                break;
        }
        const auto is_settled = [&](const cv::Mat& part, const std::u32string& words) {
            return settle(part, words) == words;
        };
        if (tried.empty()) return {};
        if (holds_in_two_parts(coverage, tried[0], is_settled)) return tried[0];
        const bool plain = is_unmistakable(tried[0]) && verdict(coverage, tried[0]) == Verdict::open;
        if (!plain || !is_read_as(coverage, tried[0])) return {};
        // OCR alone takes Импорт for Umnopt, and is sure of it.
        const auto twin = language == Language::english ? read_in_other_script(coverage) : std::nullopt;
        return twin ? twin : tried[0];
    }

    std::optional<std::u32string> read(const cv::Mat& coverage) {
        const Rect box = inked_box(coverage, faint_ink);
        if (box.width <= 1.3 * box.height || box.height <= 8) {
            if (const auto key = prover().lone_character(coverage)) return std::u32string(1, *key);
        }
        // A proof that fails is dear, so the language of the last mark goes first if it reads better.
        const double as_english = reading(coverage, Language::english, 0).confidence;
        if (spoken != Language::english && reads_well(coverage, spoken, as_english)) {
            if (auto text = read_in(coverage, spoken)) return text;
        }
        if (auto text = read_in(coverage, Language::english)) return text;
        return as_english >= 98 ? std::nullopt : read_in_other_script(coverage);
    }

    bool reads_well(const cv::Mat& coverage, Language language, double least_confidence) {
        if (!ocr.knows(language)) return false;
        const Reading& first = reading(coverage, language, 0);
        return first.confidence > least_confidence && may_be_in(language, first.text);
    }

    std::optional<std::u32string> read_in_other_script(const cv::Mat& coverage) {
        const Rect box = inked_box(coverage, faint_ink);
        for (const LanguageModel& model : language_models | std::views::drop(1)) {
            // No more models are loaded for what is shaped like an icon.
            const bool is_worth_trying =
                model.language == Language::chinese
                    ? box.height >= 10 && box.width >= 0.6 * box.height
                    : 2 * box.width > 3 * box.height && box.height >= 7 && reads_well(coverage, model.language, 80);
            auto text = is_worth_trying ? read_in(coverage, model.language) : std::nullopt;
            if (!text) continue;
            spoken = model.language;
            return text;
        }
        return {};
    }

    /// Once a keypad's font is known, each key is told once, and not searched for in every font for each other key.
    bool is_another_key(const cv::Mat& coverage, const std::u32string& character) {
        if (!prover_slot || !prover_slot->knows_a_style() || !has_proportions_of(coverage, character)) return false;
        auto& key = memory_of(coverage).key;
        if (!key) key.emplace(prover_slot->lone_character(coverage));
        return *key && **key != character[0];
    }

    /// Called where no reference to a memory is held.
    void forget_if_full() {
        if (memories.size() > most_memories) memories.clear();
    }

    std::function<void()> checkpoint = [] {};
    Language spoken = Language::english;  ///< of the last mark that was read in another script
    Ocr ocr;
    std::array<Ocr, 3> helpers;
    std::optional<Prover> prover_slot;
    std::unordered_map<std::string, Memory> memories;
};

Reader::Reader(std::function<void()> checkpoint) : state_(std::make_unique<State>()) {
    if (checkpoint) state_->checkpoint = std::move(checkpoint);
}
Reader::~Reader() = default;

void Reader::load_ahead() { state_->ocr.load_ahead(); }

std::string Reader::guess(const Ink& ink, std::string_view hint) {
    if (!could_be_text(ink.coverage)) return {};
    state_->forget_if_full();
    if (const auto& known = state_->memory_of(ink.coverage).text; known && *known) return **known;
    return to_utf8(state_->reading_like(ink.coverage, to_utf32(hint)).text);
}

std::string Reader::likeliest(const Ink& ink) {
    if (!could_be_text(ink.coverage)) return {};
    if (const auto sure = read(ink)) return *sure;
    Reading best;
    double best_score = 0;
    for (const auto& [way, reading] : state_->memory_of(ink.coverage).readings) {
        // The model of a script that no mark has been proven to be in is as sure of `Ореп` as the English one of
        // `Open`.
        const bool is_unlikely = way.first > Language::chinese && way.first != state_->spoken;
        const double score = reading.confidence * (is_unlikely ? 0.8 : 1);
        if (score <= best_score || !may_be_in(way.first, reading.text)) continue;
        best = reading;
        best_score = score;
    }
    // The less a mark is shaped like words, the likelier it is an icon that OCR makes something of.
    const double slimness = 1.0 * ink.coverage.cols / ink.coverage.rows;
    const double enough = slimness > 3 ? 0 : slimness > 1.5 ? 92 : 98;
    return best.confidence >= enough ? to_utf8(best.text) : "";
}

void Reader::read_ahead(const std::vector<Ink>& inks) {
    const std::pair first_way(Language::english, 0);
    state_->forget_if_full();
    std::vector<const cv::Mat*> unread;
    for (const Ink& ink : inks) {
        if (could_be_text(ink.coverage) && !state_->memory_of(ink.coverage).readings.contains(first_way))
            unread.push_back(&ink.coverage);
    }
    std::vector<Reading> readings(unread.size());
    std::atomic<size_t> next = 0;
    const auto checkpoint = [&] {
        try {
            state_->checkpoint();
        } catch (...) {
            next = unread.size();  // ends the other threads
            throw;
        }
    };
    const auto work = [&](Ocr& ocr) {
        for (size_t index = next++; index < unread.size(); index = next++) {
            if (&ocr == &state_->ocr) checkpoint();
            readings[index] = ocr.read(*unread[index], first_way.first, first_way.second);
        }
    };
    std::vector<std::future<void>> helping;
    for (Ocr& helper : state_->helpers) {
        if (helping.size() + 1 < std::min<size_t>(unread.size(), std::thread::hardware_concurrency()))
            helping.push_back(std::async(std::launch::async, work, std::ref(helper)));
    }
    work(state_->ocr);
    for (std::future<void>& help : helping) help.get();
    for (size_t index = 0; index < unread.size(); ++index) {
        state_->memory_of(*unread[index]).readings.emplace(first_way, std::move(readings[index]));
    }
}

std::optional<std::string> Reader::read(const Ink& ink) {
    if (!could_be_text(ink.coverage)) return {};
    state_->forget_if_full();
    auto& known = state_->memory_of(ink.coverage).text;
    if (!known) {
        const auto text = state_->read(ink.coverage);
        known.emplace(text ? std::optional(normalised(to_utf8(*text))) : std::nullopt);
    }
    return *known;
}

bool Reader::recognises(const Ink& ink, std::string_view text) {
    state_->checkpoint();
    const std::u32string letters = to_utf32(text);
    return state_->prover_slot && could_be_text(ink.coverage) && has_proportions_of(ink.coverage, letters) &&
           state_->prover_slot->fits_familiar_style(ink.coverage, letters);
}

bool Reader::confirms(const Ink& ink, const Pattern& pattern, const Ink* recorded) {
    if (!could_be_text(ink.coverage)) return false;
    state_->forget_if_full();
    std::vector<std::u32string> pieces;
    std::u32string literal;
    for (const std::string& piece : pattern.pieces()) literal += pieces.emplace_back(to_utf32(piece));
    if (pattern.exact()) {
        if (literal.size() == 1 && state_->is_another_key(ink.coverage, literal)) return false;
        const bool open = state_->verdict(ink.coverage, literal) == Verdict::open;
        if ((open && recorded && one_hand_other_glyph(*recorded, ink)) || !state_->says(ink.coverage, literal))
            return false;
        if (literal.size() > 1) return true;
        // Small enough, any sign is a dot. One glyph counts only if it is not plainly another.
        const auto other = read(ink);
        const Rect box = inked_box(ink.coverage, faint_ink);
        return other ? to_utf32(*other) == literal : literal == U"." || std::max(box.width, box.height) > 3;
    }
    if (literal.empty()) return true;
    if (ink.coverage.cols < 0.55 * rough_width(literal) * inked_box(ink.coverage, faint_ink).height) return false;
    const auto says = [&](const cv::Mat& part, const std::u32string& text) { return state_->says(part, text); };
    return holds_pieces(ink.coverage, pieces, state_->reading_like(ink.coverage, literal).text, says);
}

}  // namespace stillclick
