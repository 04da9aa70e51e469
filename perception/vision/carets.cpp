#include "perception/vision/carets.hpp"

namespace stillclick {
namespace {

constexpr int shortest_caret = 11;

bool solid_column(const Image& image, int x, const Rect& box, Pixel paper) {
    const Pixel colour = pixel_at(image, x, box.y);
    if (distance(colour, paper) <= faintest_ink) return false;
    for (int y = box.y + 1; y < box.br().y; ++y) {
        // Where a caret inverts or lies under a glyph, it is darker or lighter but still there.
        const Pixel pixel = pixel_at(image, x, y);
        const bool at_end = y < box.y + 2 || y >= box.br().y - 1;
        if (at_end ? distance(pixel, colour) > 8 : distance(pixel, paper) * 3 < distance(colour, paper)) return false;
    }
    return true;
}

/// A bar or a block, filled or hollow, that alone reaches the top of the box and runs down to its bottom.
Rect full_height_bar(const Image& image, const Rect& box, Pixel paper) {
    if (box.height < shortest_caret) return {};
    const Rect top = inked_part(image, {box.x, box.y, box.width, 1}, paper);
    if (top.empty() || top.width > 0.65 * box.height) return {};
    if (!solid_column(image, top.x, box, paper) || !solid_column(image, top.br().x - 1, box, paper)) return {};
    for (int x = top.x + 1; x < top.br().x - 1; ++x) {
        const Pixel colour = pixel_at(image, x, box.y);
        if (distance(colour, paper) <= faintest_ink || colour != pixel_at(image, x, box.br().y - 1)) return {};
    }
    return {top.x, box.y, top.width, box.height};
}

bool is_block(const Rect& bar) { return bar.width >= 0.35 * bar.height; }

/// The text that a bar stands in or beside, as the ink on each side of it.
struct Sides {
    Rect left;
    Rect right;
};

Sides text_beside(const Image& image, const Rect& bar, const Paper& paper) {
    const int reach = 2 * bar.height;
    const Rect left = Rect(bar.x - reach, bar.y, reach, bar.height) & paper.box;
    const Rect right = Rect(bar.br().x, bar.y, reach, bar.height) & paper.box;
    return {inked_part(image, left, paper.fill), inked_part(image, right, paper.fill)};
}

/// The row under most of the ink's columns: the baseline, of text.
int baseline(const Image& image, const Sides& sides, Pixel paper) {
    std::vector<int> bottoms;
    for (const Rect& side : {sides.left, sides.right}) {
        for (int x = side.x; x < side.br().x; ++x) {
            const Rect column = inked_part(image, {x, side.y, 1, side.height}, paper);
            if (!column.empty()) bottoms.push_back(column.br().y);
        }
    }
    std::ranges::sort(bottoms);
    return bottoms[bottoms.size() * 3 / 5];
}

bool is_caret(const Image& image, const Rect& bar, const Rect& word, const Paper& paper) {
    if (!is_block(bar) && bar.width > 1 + bar.height / 9) return false;
    const Sides sides = text_beside(image, bar, paper);
    const Rect text = sides.left | sides.right;
    if (text.empty()) {
        // Alone, a bar in the middle of a button is its label.
        const bool centred = std::abs(centre(bar).x - centre(paper.box).x) <= 3 + paper.box.width / 20;
        return is_block(bar) || (!centred && paper.box.width > 2 * bar.height);
    }
    if (is_block(bar)) return bar == word || text.height < bar.height;
    if (text.y == bar.y || baseline(image, sides, paper.fill) > bar.br().y - 2) return false;
    const bool inside_glyph = bar.x - word.x > 1 && word.br().x - bar.br().x > 1;
    if (inside_glyph) return word.width > 1.2 * word.height && text.y - bar.y >= 2 && bar.height >= 1.2 * text.height;
    // A bar with space on both sides, between words, is the character.
    const auto spaced = [&](const Rect& side) { return !side.empty() && gap(side, bar).x > 2; };
    if (spaced(sides.left) && spaced(sides.right)) return false;
    return word.width > word.height || bar == word || text.y - bar.y >= 2;
}

void cut_out(const Image& image, const Rect& caret, Pixel paper, Phrase& word) {
    word.box = {};
    for (Rect& glyph : word.glyphs) {
        if (overlaps(glyph, caret)) {
            const Rect left(glyph.x, glyph.y, caret.x - glyph.x, glyph.height);
            const Rect right(caret.br().x, glyph.y, glyph.br().x - caret.br().x, glyph.height);
            glyph = inked_part(image, left, paper) | inked_part(image, right, paper);
        }
        word.box |= glyph;
    }
    std::erase_if(word.glyphs, [](const Rect& glyph) { return glyph.empty(); });
}

}  // namespace

std::vector<Rect> take_carets(const Image& image, const std::vector<Paper>& papers, std::vector<Phrase>& words) {
    std::vector<Rect> carets;
    for (Phrase& word : words) {
        const Paper& paper = papers[word.paper];
        const Rect bar = full_height_bar(image, word.box, paper.fill);
        if (bar.empty() || !is_caret(image, bar, word.box, paper)) continue;
        carets.push_back(bar);
        cut_out(image, bar, paper.fill, word);
    }
    std::erase_if(words, [](const Phrase& word) { return word.glyphs.empty(); });
    return carets;
}

}  // namespace stillclick
