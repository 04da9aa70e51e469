#include "perception/vision/proof.hpp"

#include <algorithm>
#include <set>

#include "perception/vision/lookalikes.hpp"
#include "perception/vision/spelling.hpp"

namespace stillclick {
namespace {

/// Flaws are differences in coverage, from 0 to 1. A dot more or less is about 0.4; another rasteriser leaves up to
/// 0.2.
constexpr double perfect_flaw = 0.09;
constexpr double largest_flaw = 0.21;

/// Past these costs, of a fit and of a sketch, the type is something else than the mark.
constexpr double alike_cost = 0.26;
constexpr double alike_sketch = 0.22;

bool is_proof(const Fit& fit, const std::u32string& text) {
    // In a glyph or two there is little to show that the font is the right one, so they must lie better.
    const double limit = text.size() > 2 ? largest_flaw : 0.16;
    // Chinese characters differ by as little as the length of a stroke, so none may lie much worse than the rest.
    return fit.flaw <= (std::ranges::any_of(text, is_intricate) ? std::clamp(2.5 * fit.usual, 0.11, limit) : limit);
}

/// Whether the character has shape enough to tell fonts apart, and to tell it from an icon.
bool is_telling(char32_t c) {
    return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') ||
           (c >= U'Ά' && c < U'Ԁ' && c != U'π') || is_intricate(c);
}

/// The search for the style in which a text gives the pixels of a mark.
class Search {
public:
    Search(Typecase& type, const Overlay& mark, const std::u32string& text, const std::function<void()>& checkpoint)
        : type_(type), mark_(mark), text_(text), checkpoint_(checkpoint) {}

    bool done() const {
        return best.flaw < (best.cost < 0.008 && text_.size() > 2 ? perfect_flaw : 0.55 * perfect_flaw);
    }

    void attempt(const Style& style) {
        if (done() || !tried_.insert(style).second) return;
        checkpoint_();
        for (const bool ligatures : {true, false}) {
            const Line& line = type_.set(text_, style.faces, ligatures);
            const auto [least, most] = sizes_for(line);
            if (style.size >= least && style.size <= most)
                keep(mark_.lay(type_, line, style, std::min(alike_cost, 0.02 + 1.5 * cheapest_.cost)));
            if (text_.find('f') == std::u32string::npos) break;
        }
    }

    /// Tries the desktop's own font and those that other text has shown, at each size.
    void run_in_usual_fonts(const std::deque<Style>& recent) {
        std::set<int> faces{0};
        for (const Style& style : recent) faces.insert(style.faces.primary);
        for (const int face : type_.primaries(text_)) {
            if (faces.contains(face)) refine({face, face}, {Hinting::slight, Hinting::none, Hinting::full});
        }
    }

    /// Sketches the text in every font, tries the likeliest at each size, and then tries the others at the best size.
    void run(const std::deque<Style>& recent) {
        for (const Style& style : recent) attempt(style);
        if (done()) return;
        const std::vector<int> fallbacks = type_.fallbacks(text_);
        const bool has_latin = std::ranges::any_of(text_, [](char32_t c) { return c > ' ' && c < 0x250; });
        const std::vector<int> primaries = has_latin ? type_.primaries(text_) : std::vector<int>();
        for (const int face : fallbacks) sketch({primaries.empty() ? face : primaries[0], face});
        int fallback = fallbacks.empty() ? -1 : fallbacks[0];
        if (!sketches_.empty()) fallback = std::ranges::min(sketches_, {}, &Fit::cost).style.faces.fallback;
        for (const int face : primaries) sketch({face, fallback < 0 ? face : fallback});
        likeness_ = sketches_.empty() ? 1 : std::ranges::min(sketches_, {}, &Fit::cost).cost;
        has_font_ = !fallbacks.empty() || (!primaries.empty() && type_.covers(primaries[0], text_));

        rank_sketches(recent);
        for (const Fit& fit : sketches_) {
            if (mark_.monochrome()) refine(fit.style.faces, {Hinting::monochrome});
        }
        for (size_t i = 0; i < std::min<size_t>(sketches_.size(), 12); ++i) {
            refine(sketches_[i].style.faces, {Hinting::slight, Hinting::none, Hinting::full});
        }
        for (Style before; before != cheapest_.style && cheapest_.cost < alike_cost / 2 && !done();) {
            before = cheapest_.style;
            for (const int face : fallbacks) vary({has_latin ? cheapest_.style.faces.primary : face, face});
            for (const int face : primaries) vary({face, fallbacks.empty() ? face : cheapest_.style.faces.fallback});
            refine(cheapest_.style.faces, {Hinting::slight, Hinting::none, Hinting::full});
        }
    }

    /// Whether some font has the text, and yet in none does it look like the mark.
    bool is_unlike() const { return has_font_ && std::min(likeness_, cheapest_.cost) > alike_sketch; }

    /// Whether, in some style, most of the glyphs lay on the mark without a flaw. Chinese ones are too intricate even
    /// to come close in another font.
    bool knows_font() const {
        return soundest_ >= 0.5 || (cheapest_.cost < 0.1 && std::ranges::any_of(text_, is_intricate));
    }

    Fit best;

private:
    /// The sizes at which the line has about the mark's width and height.
    std::pair<int, int> sizes_for(const Line& line) const {
        if (line.sorts.empty()) return {1, 0};
        const cv::Size2d mark = mark_.size();
        const double across = 1.5 + std::min(0.1 * mark.width, 0.7 * double(text_.size()));
        const bool mixed =
            std::ranges::any_of(line.sorts, [&](const Sort& sort) { return sort.face != line.sorts[0].face; });
        // Hinting pushes the top and the bottom of a Chinese character outward by a pixel each.
        const double down = mixed || std::ranges::any_of(text_, is_intricate) ? 3 : mark_.monochrome() ? 2.2 : 1.8;
        const double least =
            std::max({(mark.width - across) / line.extent.width, (mark.height - down) / line.extent.height, 8.0});
        const double most = std::min(
            {(mark.width + across) / (line.extent.width - line.give), (mark.height + 1.2) / line.extent.height, 160.0});
        return {int(std::ceil(3 * least)), int(3 * most)};
    }

    void keep(const Fit& fit) {
        if (fit.noise < best.noise) best = fit;
        if (fit.cost < cheapest_.cost) cheapest_ = fit;
        soundest_ = std::max(soundest_, fit.sound);
    }

    /// One try, without hinting, which tells how alike the fonts are.
    void sketch(Faces faces) {
        checkpoint_();
        const Line& line = type_.set(text_, faces, true);
        const auto [least, most] = sizes_for(line);
        if (least > most) return;
        const cv::Size2d mark = mark_.size();
        const double by_both = (mark.width + mark.height) / (line.extent.width + line.extent.height);
        const Style style{faces, std::clamp(int(std::lround(3 * by_both)), least, most), Hinting::blurred};
        Line head = line;
        if (faces.primary == faces.fallback) head.sorts.resize(std::min<size_t>(head.sorts.size(), 8));
        const double cost = mark_.lay(type_, head, style, alike_sketch).cost;
        if (cost <= alike_sketch) sketches_.push_back({style, cost});
    }

    /// A font that has been seen before, or that the desktop prefers, is likelier than its sketch says.
    void rank_sketches(const std::deque<Style>& recent) {
        for (Fit& fit : sketches_) {
            const int face = fit.style.faces.primary;
            if (face == 0 || std::ranges::any_of(recent, [&](const Style& seen) { return seen.faces.primary == face; }))
                fit.cost *= 0.7;
        }
        std::ranges::sort(sketches_, {}, [](const Fit& fit) { return std::pair(fit.cost, fit.style.faces); });
    }

    void refine(Faces faces, std::initializer_list<Hinting> hintings) {
        const auto [least, most] = sizes_for(type_.set(text_, faces, true));
        for (int size = least; size <= most && !done(); size += 1 + size / 120) {
            for (const Hinting hinting : hintings) attempt({faces, size, hinting});
        }
        if (!mark_.monochrome() && type_.can_darken(type_.set(text_, faces, true))) {
            // Qt's sizes are whole pixels, or halves on a scaled screen.
            for (int size = least; size <= most && !done(); ++size) {
                if (size % 3 == 0) attempt({faces, size, Hinting::slight, 0, Weighting::darkened});
                if (size % 3 == 0 || size > 50) attempt({faces, size, Hinting::none, 0, Weighting::darkened});
            }
        }
        if (std::ranges::any_of(text_, is_intricate) && !type_.can_darken(type_.set(text_, faces, true))) {
            for (int size = least; size <= most && !done(); size += 1 + size / 120) {
                for (const Hinting hinting : hintings) attempt({faces, size, hinting, 0, Weighting::emboldened});
            }
        }
        // Some toolkits put unhinted text between two rows of pixels.
        if (cheapest_.style.faces != faces || mark_.monochrome()) return;
        for (int size = least; size <= most && !done(); ++size) {
            for (const int drop : {2, 1, 3}) attempt({faces, size, Hinting::none, drop});
        }
    }

    void vary(Faces faces) {
        Style style = cheapest_.style;
        style.faces = faces;
        attempt(style);
    }

    Typecase& type_;
    const Overlay& mark_;
    const std::u32string& text_;
    const std::function<void()>& checkpoint_;
    std::vector<Fit> sketches_;
    std::set<Style> tried_;
    Fit cheapest_;
    double soundest_ = 0;
    double likeness_ = 1;
    bool has_font_ = false;
};

/// Among hundreds of fonts, some one draws any sign as this dot or bar. So a lone glyph that a usual font explains, as
/// the text or as one of its lookalikes, is judged in those fonts alone.
Search search_for(Typecase& type, const Overlay& mark, const std::u32string& text, const std::deque<Style>& recent,
                  const std::function<void()>& checkpoint) {
    const auto is_usual = [&](const std::u32string& glyph) {
        Search trial(type, mark, glyph, checkpoint);
        trial.run_in_usual_fonts(recent);
        return trial.done();
    };
    const bool is_lone = text.size() == 1 && text[0] < 0x7F;
    Search search(type, mark, text, checkpoint);
    if (is_lone && (is_usual(text) || is_usual(U".") || std::ranges::any_of(lookalikes(text), is_usual))) {
        for (const Style& style : recent) search.attempt(style);
        search.run_in_usual_fonts(recent);
    } else {
        search.run(recent);
    }
    return search;
}

}  // namespace

Fit Prover::best_fit(const Overlay& mark, const std::u32string& text) {
    return search_for(type_, mark, text, recent_, checkpoint_).best;
}

Fit Prover::fit_in(const Overlay& mark, const std::u32string& text, const Style& style) {
    Search search(type_, mark, text, checkpoint_);
    search.attempt(style);
    return search.best;
}

double Prover::rival_noise(const Overlay& mark, const std::u32string& text, const Fit& fit) {
    const bool familiar = fit.flaw < perfect_flaw && std::ranges::count(recent_, fit.style) > 0;
    double least = Fit().noise;
    std::vector<std::u32string> rivals = lookalikes(text);
    // One accent is much like another, but plainly more than none.
    std::ranges::move(with_accents(text, true), std::back_inserter(rivals));
    for (const std::u32string& rival : rivals) {
        // A glyph or two do not settle the font: a narrow O is another font's 0.
        least = std::min(
            least, (text.size() <= 2 && !familiar ? best_fit(mark, rival) : fit_in(mark, rival, fit.style)).noise);
    }
    return least;
}

Verdict Prover::prove(const cv::Mat& coverage, const std::u32string& text) {
    type_.tidy();
    const Overlay mark(coverage);
    const Search search = search_for(type_, mark, text, recent_, checkpoint_);
    const Fit fit = search.best;
    if (!is_proof(fit, text)) {
        if (search.knows_font()) return Verdict::refuted;
        if (search.is_unlike()) return Verdict::unlike;
        return fit.noise < Fit().noise && rival_noise(mark, text, fit) < 0.3 * fit.noise ? Verdict::refuted
                                                                                         : Verdict::open;
    }
    // Where a lookalike gives the same pixels, such as l for I in Arial, only the likely spelling passes.
    const bool likely =
        std::ranges::none_of(text, is_telling) || (is_unmistakable(text) && std::ranges::none_of(text, is_intricate));
    if (rival_noise(mark, text, fit) < (likely ? 0.9 * fit.noise - 0.005 : 1.1 * fit.noise + 0.002))
        return Verdict::refuted;
    if (text.size() > 2 || (fit.flaw < perfect_flaw && std::ranges::all_of(text, is_telling))) remember(fit.style);
    return Verdict::proven;
}

bool Prover::fits_familiar_style(const cv::Mat& coverage, const std::u32string& text) {
    const Overlay mark(coverage);
    return std::ranges::any_of(recent_, [&](const Style& style) { return is_proof(fit_in(mark, text, style), text); });
}

void Prover::remember(const Style& style) {
    std::erase(recent_, style);
    recent_.push_front(style);
    if (recent_.size() > 8) recent_.pop_back();
}

bool Prover::is_only_reading(const cv::Mat& coverage, const std::u32string& text) {
    const Overlay mark(coverage);
    const Fit fit = best_fit(mark, text);
    // Some font, at some size, has a sign that looks like a simple icon.
    const bool signs = text.size() <= 2 && std::ranges::none_of(text, is_telling);
    if (signs && text[0] > '~') return false;
    if (!is_proof(fit, text) || (signs && (fit.flaw > perfect_flaw || fit.style.pixels() > 19))) return false;
    return rival_noise(mark, text, fit) > 1.3 * fit.noise + 0.02 || is_unmistakable(text);
}

std::optional<std::u32string> Prover::mended(const cv::Mat& coverage, std::u32string text) {
    const Overlay mark(coverage);
    Fit fit = best_fit(mark, text);
    for (bool better = true; better;) {
        better = false;
        std::vector<std::u32string> rivals = lookalikes(text);
        std::ranges::move(with_accents(text), std::back_inserter(rivals));
        for (const std::u32string& rival : rivals) {
            const Fit other = fit_in(mark, rival, fit.style);
            if (other.noise >= 0.98 * fit.noise) continue;
            text = rival;
            fit = other;
            better = true;
        }
    }
    const bool proven = is_proof(fit, text) && prove(coverage, text) == Verdict::proven;
    return proven && is_only_reading(coverage, text) ? std::optional(text) : std::nullopt;
}

std::optional<char32_t> Prover::lone_character(const cv::Mat& coverage) {
    type_.tidy();
    const Overlay mark(coverage);
    std::u32string characters = U"×÷−±√π";
    for (char32_t c = '!'; c <= '~'; ++c) characters += c;
    for (const Style& style : recent_) {
        std::vector<std::pair<double, char32_t>> found;
        for (const char32_t character : characters) {
            const Fit fit = fit_in(mark, {character}, style);
            if (fit.flaw < perfect_flaw) found.emplace_back(fit.noise, character);
        }
        std::ranges::sort(found);
        if (found.size() > 1 && found[1].first < 2 * found[0].first + 0.01) break;
        if (!found.empty()) return found[0].second;
    }
    return {};
}

}  // namespace stillclick
