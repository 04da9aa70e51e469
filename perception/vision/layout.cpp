#include "perception/vision/layout.hpp"

#include "perception/vision/carets.hpp"
#include "perception/vision/toggles.hpp"
#include "perception/vision/trim.hpp"

namespace stillclick {
namespace {

/// A piece too large to be a glyph or an icon: a photograph, a chart, a drawing.
bool is_picture(const Piece& piece) { return piece.box.width > 96 && piece.box.height > 48; }

/// Takes out the pictures, with the specks in those that are dense, and makes panels of them.
void take_pictures(const std::vector<Paper>& papers, std::vector<Piece>& pieces, std::vector<Panel>& panels) {
    std::vector<Rect> dense;
    for (const Piece& piece : pieces) {
        if (!is_picture(piece) || piece.area * 3 < piece.box.area()) continue;
        dense.push_back(piece.box);
        panels.push_back({piece.box, colour_of(papers[piece.paper].fill)});
    }
    std::erase_if(pieces, [&](const Piece& piece) {
        return is_picture(piece) ||
               std::ranges::any_of(dense, [&](const Rect& box) { return encloses(box, piece.box); });
    });
}

/// A faint line, or a speck, that is part of no word.
bool is_separator(const Phrase& word) {
    const auto [shorter, longer] = std::minmax(word.box.width, word.box.height);
    if (word.box.height <= 3 && word.box.width > 44 && word.glyphs.size() == 1) return true;
    return word.strength < 64 && (shorter <= 2 || word.area * 8 < word.box.area()) &&
           (longer >= 12 || word.strength < 40 || word.area <= 2);
}

bool in_toggle(const Rect& box, const std::vector<Toggle>& toggles) {
    return std::ranges::any_of(toggles, [&](const Toggle& toggle) { return encloses(grown(toggle.box, 2, 2), box); });
}

/// Line by line, where a line is the marks whose middles are above the bottom of the highest.
void sort_for_reading(std::vector<Mark>& marks) {
    std::ranges::sort(marks, {}, [](const Mark& mark) { return std::pair(centre(mark.box).y, mark.box.x); });
    for (auto line = marks.begin(); line != marks.end();) {
        const int bottom = centre(line->box).y + std::clamp(line->box.height / 2, 4, 12);
        const auto end = std::find_if(line, marks.end(), [&](const Mark& mark) { return centre(mark.box).y > bottom; });
        std::ranges::sort(line, end, {}, [](const Mark& mark) { return std::pair(mark.box.x, mark.box.y); });
        line = end;
    }
}

}  // namespace

Layout segment(const Image& image) {
    const Papers papers = find_papers(image);
    Pieces pieces = find_pieces(image, papers);
    Layout layout{.toggles = find_toggles(image, papers.all, pieces.all)};
    for (const Paper& paper : papers.all) {
        if (!paper.rectangular || paper.box.size() == image.size() || in_toggle(paper.box, layout.toggles)) continue;
        layout.panels.push_back({paper.box, colour_of(paper.fill)});
    }
    std::erase_if(pieces.all, [&](const Piece& piece) { return in_toggle(piece.box, layout.toggles); });
    take_pictures(papers.all, pieces.all, layout.panels);
    remove_trim(image, papers.all, pieces);

    std::vector<Phrase> words = find_words(pieces);

    layout.carets = take_carets(image, papers.all, words);
    for (const Phrase& phrase : join_words(image, std::move(words), pieces.uprights)) {
        if (!is_separator(phrase)) layout.marks.push_back({phrase.box});
    }
    sort_for_reading(layout.marks);
    return layout;
}

}  // namespace stillclick
