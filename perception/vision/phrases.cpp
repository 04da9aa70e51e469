#include "perception/vision/phrases.hpp"

#include <array>
#include <complex>
#include <numbers>
#include <utility>

#include "perception/vision/glyphs.hpp"
#include "perception/vision/ink.hpp"

namespace stillclick {
namespace {

int shared_rows(const Rect& a, const Rect& b) { return std::min(a.br().y, b.br().y) - std::max(a.y, b.y); }
int shared_columns(const Rect& a, const Rect& b) { return std::min(a.br().x, b.br().x) - std::max(a.x, b.x); }

void absorb(Phrase& phrase, const Phrase& other) {
    phrase.box |= other.box;
    phrase.area += other.area;
    phrase.strength = std::max(phrase.strength, other.strength);
    for (const Rect& glyph : other.glyphs) {
        auto place = std::ranges::upper_bound(phrase.glyphs, glyph.x, {}, &Rect::x);
        const auto shares = [&](const Rect& box) {
            return shared_columns(box, glyph) * 2 > std::min(box.width, glyph.width);
        };
        if (place != phrase.glyphs.begin() && shares(place[-1])) {
            place[-1] |= glyph;
        } else if (place != phrase.glyphs.end() && shares(*place)) {
            *place |= glyph;
        } else {
            phrase.glyphs.insert(place, glyph);
        }
    }
}

/// Joins each phrase to one on its left, or above or below it, for which `belong` holds; again until none is left.
template <class Belong>
void join_all(std::vector<Phrase>& phrases, Belong belong) {
    constexpr int band = 8;
    int bottom = 0;
    for (const Phrase& phrase : phrases) bottom = std::max(bottom, phrase.box.br().y);
    for (bool joined = true; joined;) {
        std::ranges::sort(phrases, {}, [](const Phrase& phrase) { return std::pair(phrase.box.x, phrase.box.y); });
        std::vector<std::array<Phrase*, 3>> latest(bottom / band + 3);  // in each band of rows
        for (Phrase& phrase : phrases) {
            Phrase* host = &phrase;
            const int last = phrase.box.br().y / band + 2;
            for (int row = phrase.box.y / band; row <= last && host == &phrase; ++row) {
                const auto found = std::ranges::find_if(latest[row], [&](const Phrase* other) {
                    return other && other->paper == phrase.paper && belong(*other, phrase);
                });
                if (found != latest[row].end()) host = *found;
            }
            if (host != &phrase) absorb(*host, std::exchange(phrase, {}));
            for (int row = host->box.y / band + 1; row <= host->box.br().y / band + 1; ++row) {
                auto& slots = latest[row];
                if (slots[0] != host) slots = {host, slots[0], slots[1] == host ? slots[2] : slots[1]};
            }
        }
        joined = std::erase_if(phrases, [](const Phrase& phrase) { return phrase.glyphs.empty(); }) > 0;
    }
}

/// About the height of a capital. Brackets and a J are taller, and must not count.
double text_size(const Phrase& phrase) {
    int tallest = 0;
    for (const Rect& glyph : phrase.glyphs) tallest = std::max(tallest, glyph.height);
    int sum = 0;
    int letters = 0;
    for (const Rect& glyph : phrase.glyphs) {
        if (glyph.height * 2 < tallest) continue;
        sum += glyph.height;
        letters += 1;
    }
    return std::min<double>(tallest, 1.22 * sum / letters);
}

bool parted(const Rect& a, const Rect& b, const std::vector<Rect>& uprights) {
    const Rect between(a.br().x, b.y, b.x - a.br().x, b.height);
    return between.width > 0 &&
           std::ranges::any_of(uprights, [&](const Rect& rule) { return overlaps(rule, between); });
}

/// The dot of an i, or an accent, and the letter under it.
bool crowns(const Rect& dot, const Rect& letter) {
    const int apart = letter.y - dot.br().y;
    return apart >= 0 && apart <= std::max(2, letter.height / 3) && dot.height * 2 <= letter.height &&
           dot.height <= 3 + letter.height / 8 && dot.width <= letter.height && shared_columns(dot, letter) > 0;
}

bool is_solid(const Phrase& phrase) {
    int area = 0;
    for (const Rect& glyph : phrase.glyphs) area += glyph.area();
    return phrase.glyphs.size() <= 3 &&
           (phrase.box.height <= 4 || phrase.area >= (phrase.box.height <= 8 ? 0.78 : 0.9) * area);
}

/// Parts of one glyph or icon above one another, or a word and its underline.
bool stacked(const Phrase& first, const Phrase& second) {
    const bool first_is_lower = first.box.height < second.box.height;
    const Phrase& minor = first_is_lower ? first : second;
    const Rect& lesser = minor.box;
    const Rect& greater = first_is_lower ? second.box : first.box;
    const Rect both = lesser | greater;
    const int apart = gap(lesser, greater).y;
    if (shared_columns(lesser, greater) < (lesser.height <= 2 ? -2 : 1)) return false;
    // The caption of a large icon is as low, beside that, as a line under a word.
    const bool is_word = minor.glyphs.size() > 2 && lesser.height > 4;
    if (!is_word && lesser.height <= 2 + greater.height / 8 && apart <= std::max(2, greater.height / 4)) {
        if (lesser.width <= greater.width + 2 * greater.height) return true;
    }
    if (std::max(both.width, both.height) > 48) return false;
    // Bars or dots of one kind, as in an equals sign, a colon or the icon of a menu.
    const bool bars = lesser.width >= 3 * lesser.height && lesser.height >= 2 && lesser.width * 2 > both.width;
    const bool divides = is_solid(first) && is_solid(second) && std::abs(centre(lesser).x - centre(greater).x) <= 1;
    const bool aligned = std::max(lesser.width, greater.width) + 2 >= both.width &&
                         (bars || divides || std::abs(lesser.width - greater.width) <= 2);
    const bool flat = lesser.height <= (is_solid(first) && is_solid(second) ? 14 : 8) &&
                      lesser.height <= lesser.width + 1 && is_solid(minor);
    if (aligned && flat && apart <= std::max({lesser.height * 2 + 1, 5, divides ? both.width / 2 : 0}) &&
        both.height <= 34)
        return true;
    // Short words of two lines, whose letters touch.
    if (lesser.height >= 9 && std::min(lesser.width, greater.width) > 2 * greater.height) return false;
    const bool square = both.height <= 1.3 * both.width && both.width <= 1.4 * both.height;
    return square && apart <= std::max(2, both.height / 7) && first.glyphs.size() <= 2 && second.glyphs.size() <= 2;
}

bool one_word(const Phrase& left, const Phrase& right) {
    const Rect &a = left.box, &b = right.box;
    const int apart = gap(a, b).x;
    const auto [lower, taller] = std::minmax(a.height, b.height);
    if (apart > std::max(2, taller / 6)) return false;
    if (shared_rows(a, b) * 2 < lower && (lower > 4 || shared_rows(a, b) < 0)) return false;
    // A tall picture does not gather the lines of text beside it.
    return taller <= 40 || lower * 3 > taller || shared_columns(a, b) > 0 || left.glyphs.size() > 1;
}

/// Whether the glyphs of both stand in the cells of a typewriter, with one empty cell between them.
bool one_cell_apart(const Phrase& left, const Phrase& right, double size) {
    std::vector<Rect> glyphs(left.glyphs.end() - std::min<ptrdiff_t>(std::ssize(left.glyphs), 10), left.glyphs.end());
    glyphs.insert(glyphs.end(), right.glyphs.begin(),
                  right.glyphs.begin() + std::min<ptrdiff_t>(std::ssize(right.glyphs), 10));
    // The digits of any font are of one width, and prove nothing.
    const auto like_first = [&](const Rect& glyph) { return std::abs(glyph.height - glyphs[0].height) <= 1; };
    if (glyphs.size() < 3 || (size > 11 && std::ranges::all_of(glyphs, like_first))) return false;
    // A size this small is that of low letters alone. A squat font has wide cells too, but so have letters that touch.
    const bool varied = !std::ranges::all_of(glyphs, like_first);
    const int steps = size <= 8.5 ? 55 : glyphs.size() >= 6 && varied ? 45 : 29;
    for (int step = 0; step < steps; ++step) {
        const double pitch = size * (0.6 + 0.012 * step);
        const auto first_cell = [&](const Rect& glyph) {
            return glyph.x + glyph.width / (2 * std::max(1.0, std::round(glyph.width / pitch)));
        };
        const Rect& last = left.glyphs.back();
        const double across = first_cell(right.glyphs[0]) - (last.br().x - (first_cell(last) - last.x));
        if (std::abs(across - 2 * pitch) > 0.25 * pitch) continue;
        // Glyphs that touch fill their cells.
        const auto fills = [&](const Rect& glyph) {
            const double spare = std::max(1.0, std::round(glyph.width / pitch)) * pitch - glyph.width;
            return spare > -1.8 && (glyph.width <= pitch || spare < 0.36 * pitch);
        };
        if (!std::ranges::all_of(glyphs, fills)) continue;
        std::complex<double> sum;
        for (const Rect& glyph : glyphs) sum += std::polar(1.0, 2 * std::numbers::pi * first_cell(glyph) / pitch);
        if (std::abs(sum) >= (glyphs.size() < 8 ? 0.92 : 0.86) * double(glyphs.size())) return true;
    }
    return false;
}

/// The arrow of a list that drops down.
bool points_down(const Image& image, const Rect& box) {
    if (box.height < 4 || box.width < 1.3 * box.height || box.width > 2.4 * box.height) return false;
    const Pixel paper = paper_around(image, box);
    const Rect tip = inked_part(image, {box.x, box.br().y - 1, box.width, 1}, paper);
    return tip.width * 5 <= box.width * 2 + 2 && std::abs(centre(tip).x - centre(box).x) <= 1 &&
           inked_part(image, {box.x, box.y, box.width, 2}, paper).width >= box.width - 1;
}

bool is_square(const Phrase& word) {
    const Rect& box = word.box;
    const auto spaced = [](const Rect& a, const Rect& b) { return a.br().x <= b.x; };
    return std::ranges::adjacent_find(word.glyphs, spaced) == word.glyphs.end() && box.height >= 12 &&
           box.width >= 0.7 * box.height && box.width <= 1.3 * box.height;
}

/// An icon is about square, and larger, bolder or more colourful than the text beside it.
bool is_icon_beside(const Image& image, const Phrase& icon, const Phrase& text) {
    const Rect& box = icon.box;
    const double size = text_size(text);
    if (text.box.width < 1.2 * size || text.box.height < 6 || box.width < 0.65 * std::max<double>(box.height, size))
        return false;
    if (box.height < 11 || box.height < 1.08 * size || box.width > 1.45 * box.height) {
        return box.height < 0.8 * size && points_down(image, box);
    }
    if (box.height >= 1.5 * size && box.height > text.box.height + 2 && box.br().y > text.box.br().y) return true;
    const Ink picture = ink_of(image, box);
    const Ink label = ink_of(image, text.box);
    return stroke_width(picture.coverage) > 1.45 * stroke_width(label.coverage) ||
           chroma(picture.colour) > chroma(label.colour) + 50 || contrast(picture) < 0.6 * contrast(label);
}

/// A field whose inside could not be told from what is around it is all one word, with its outline.
bool is_frame_beside(const Phrase& frame, const Phrase& text) {
    const int margin = std::min(text.box.y - frame.box.y, frame.box.br().y - text.box.br().y);
    return text.glyphs.size() > 3 && 2 * margin >= text.box.height && frame.box.width > 2 * frame.box.height;
}

bool is_punctuation(const Rect& glyph, double size) { return glyph.width <= 0.36 * size && glyph.height <= 0.9 * size; }

/// An underscore, which may lie well below the line that it belongs to.
bool hangs_in(const Rect& bar, const Rect& line) {
    const bool level = bar.height <= 1 + line.height / 12 && bar.width <= 1.2 * line.height && bar.width >= 4;
    return level && bar.y >= line.br().y && gap(bar, line).y <= 0.4 * line.height && gap(bar, line).x <= 2;
}

/// A separator, which is fainter than what stands beside it.
bool is_hairline(const Phrase& line, const Phrase& beside) {
    const double fainter = line.strength < 64 && line.box.height >= beside.box.height ? 1.4 : 2;
    return line.box.width <= 2 && line.strength * fainter < beside.strength;
}

bool one_phrase(const Image& image, const Phrase& left, const Phrase& right) {
    const Rect &a = left.box, &b = right.box;
    const int apart = gap(a, b).x;
    const auto [lower, taller] = std::minmax(a.height, b.height);
    if (apart > 2 * std::max(taller, 3)) return false;
    if (hangs_in(a, b) || hangs_in(b, a)) return true;
    if (shared_rows(a, b) * 2 < lower && (lower * 2 > taller + 1 || shared_rows(a, b) < -1)) return false;
    if (taller > 40 && lower * 3 < taller && lower > 8 && apart > 0) return false;
    if (is_hairline(left, right) || is_hairline(right, left)) return false;
    if (is_frame_beside(left, right) || is_frame_beside(right, left)) return false;
    const double size = std::max({text_size(left), text_size(right), 5.0});
    // The icons of a toolbar stand farther apart than the characters of any script.
    if (is_square(left) && is_square(right) && apart >= 8 && apart > 0.45 * size) return false;
    // Chinese punctuation leaves most of its square empty.
    const bool airy = is_punctuation(left.glyphs.back(), size) || is_punctuation(right.glyphs.front(), size);
    if (apart > (airy ? 0.98 : 0.8) * size && !one_cell_apart(left, right, size)) return false;
    return apart < 3 || !(is_icon_beside(image, left, right) || is_icon_beside(image, right, left));
}

}  // namespace

std::vector<Phrase> find_words(const Pieces& pieces) {
    std::vector<Phrase> words;
    words.reserve(pieces.all.size());
    for (const Piece& piece : pieces.all) words.push_back({piece, {piece.box}});
    const auto beside = [&](const Phrase& left, const Phrase& right) {
        return one_word(left, right) && !parted(left.box, right.box, pieces.uprights);
    };
    // The surest bonds first, so that a dot is not left for the line above to take.
    join_all(words, [&](const Phrase& a, const Phrase& b) {
        return beside(a, b) || crowns(a.box, b.box) || crowns(b.box, a.box);
    });
    join_all(words, [&](const Phrase& a, const Phrase& b) { return stacked(a, b) || beside(a, b); });
    return words;
}

std::vector<Phrase> join_words(const Image& image, std::vector<Phrase> words, const std::vector<Rect>& uprights) {
    join_all(words, [&](const Phrase& left, const Phrase& right) {
        return one_phrase(image, left, right) && !parted(left.box, right.box, uprights);
    });
    return words;
}

}  // namespace stillclick
