#include "vision/trim.hpp"

#include <map>
#include <utility>

#include "vision/sets.hpp"

namespace stillclick {
namespace {

/// Borders, with their shadows and focus rings, are no thicker than this.
constexpr int border = 6;

bool holds_corner(const Rect& box, const Rect& of) {
    const auto holds = [](int begin, int length, int at) { return at >= begin && at < begin + length; };
    return (holds(box.x, box.width, of.x) || holds(box.x, box.width, of.br().x - 1)) &&
           (holds(box.y, box.height, of.y) || holds(box.y, box.height, of.br().y - 1));
}

/// A round corner or an inner shadow of the paper that the piece lies on.
bool lines_inside(const Piece& piece, const Rect& paper) {
    const Rect& box = piece.box;
    const bool at_side = box.x == paper.x || box.br().x == paper.br().x;
    const bool at_end = box.y == paper.y || box.br().y == paper.br().y;
    return (at_side && at_end) || (at_side && box.width <= 2 && box.height * 4 >= paper.height * 3) ||
           (at_end && box.height <= 2 && box.width * 2 >= paper.width);
}

/// The top or the bottom of another paper's border. Its sides lie between two papers and never become pieces.
bool lines_outside(const Piece& piece, const Rect& paper) {
    const Rect& box = piece.box;
    if (!encloses(grown(paper, border, border), box)) return false;
    if (overlaps(box, paper)) return holds_corner(grown(box, 1, 1), paper);
    const bool beside = box.y >= paper.y && box.br().y <= paper.br().y;
    return !beside && (gap(box, paper).y <= 2 || box.width * 2 > paper.width);
}

bool is_separator(const Piece& piece) {
    const auto [shorter, longer] = std::minmax(piece.box.width, piece.box.height);
    return piece.strength < 64 && shorter <= 2 && longer >= 12;
}

void remove_borders(const std::vector<Paper>& papers, std::vector<Piece>& pieces) {
    // Pieces are in the order of their tops, so each paper need only look at those in its own rows.
    for (int number = 0; const Paper& paper : papers) {
        const auto top = [](const Piece& piece) { return piece.box.y; };
        auto piece = std::ranges::lower_bound(pieces, paper.box.y - border, {}, top);
        for (; piece != pieces.end() && piece->box.y < paper.box.br().y + border; ++piece) {
            if (piece->paper == number ? lines_inside(*piece, paper.box) : lines_outside(*piece, paper.box)) {
                piece->area = 0;
            }
        }
        ++number;
    }
    std::erase_if(pieces, [](const Piece& piece) { return piece.area == 0 || is_separator(piece); });
}

bool is_dot(const Piece& piece) {
    const auto [shorter, longer] = std::minmax(piece.box.width, piece.box.height);
    return shorter <= 2 && longer <= 3 * shorter + 1;
}

bool dots_in_line(const Piece& a, const Piece& b) {
    const Point apart = gap(a.box, b.box);
    const bool level = a.box.y == b.box.y && a.box.height == b.box.height && apart.x <= a.box.height + 1;
    const bool plumb = a.box.x == b.box.x && a.box.width == b.box.width && apart.y <= a.box.width + 1;
    return (level || plumb) && a.paper == b.paper;
}

/// Dotted lines, each marked by clearing the area of its dots.
std::vector<Rect> take_dotted_lines(std::vector<Piece>& pieces) {
    std::vector<Piece*> dots;
    for (Piece& piece : pieces) {
        if (is_dot(piece)) dots.push_back(&piece);
    }
    std::ranges::sort(dots, {}, [](const Piece* dot) { return std::pair(dot->box.x, dot->box.y); });
    Sets sets(dots.size());
    std::map<int, int> last_in_row;
    for (int i = 0; i < std::ssize(dots); ++i) {
        if (i > 0 && dots_in_line(*dots[i - 1], *dots[i])) sets.join(i - 1, i);
        const int left = std::exchange(last_in_row.try_emplace(dots[i]->box.y, i).first->second, i);
        if (dots_in_line(*dots[left], *dots[i])) sets.join(left, i);
    }
    const std::vector<int> numbers = std::move(sets).numbered();
    std::vector<Rect> lines(dots.size());
    std::vector<int> counts(dots.size());
    for (size_t i = 0; i < dots.size(); ++i) {
        lines[numbers[i]] |= dots[i]->box;
        counts[numbers[i]] += 1;
    }
    for (size_t i = 0; i < dots.size(); ++i) {
        // An ellipsis has three dots, and a Chinese one six.
        if (counts[i] < (lines[i].width <= 2 ? 4 : 7)) lines[i] = {};
    }
    for (size_t i = 0; i < dots.size(); ++i) {
        if (!lines[numbers[i]].empty()) dots[i]->area = 0;
    }
    std::erase(lines, Rect());
    return lines;
}

/// Lines that meet, or that a glyph has broken, are one ring.
std::vector<Rect> rings_of(const std::vector<Rect>& lines) {
    std::vector<Rect> rings;
    for (Rect ring : lines) {
        const auto absorbed = [&](const Rect& other) {
            if (!overlaps(grown(ring, 2 * border, 2 * border), other)) return false;
            ring |= other;
            return true;
        };
        while (std::erase_if(rings, absorbed) > 0) {
        }
        rings.push_back(ring);
    }
    return rings;
}

/// Clears what is left of a ring, and frees the glyphs that touch it of its dots.
void clear_ring(const Image& image, const Rect& ring, Pixel paper, Piece& piece) {
    const Rect inside = grown(ring, -1, -1);
    if (inside.empty() || !encloses(grown(ring, 1, 1), piece.box)) return;
    if (encloses(inside, piece.box)) {
        if (is_dot(piece) && holds_corner(grown(piece.box, 3, 3), ring) && piece.strength < 100) piece.area = 0;
        return;
    }
    const bool corner = holds_corner(grown(piece.box, 1, 1), ring) && piece.area <= piece.box.width + piece.box.height;
    piece.box = inked_part(image, piece.box & inside, paper);
    if (corner || piece.box.area() <= 4) piece.area = 0;
}

}  // namespace

void remove_trim(const Image& image, const std::vector<Paper>& papers, std::vector<Piece>& pieces) {
    const std::vector<Rect> rings = rings_of(take_dotted_lines(pieces));
    remove_borders(papers, pieces);
    for (const Rect& ring : rings) {
        for (Piece& piece : pieces) clear_ring(image, ring, papers[piece.paper].fill, piece);
    }
    std::erase_if(pieces, [](const Piece& piece) { return piece.area == 0; });
}

}  // namespace stillclick
