#include "perception/vision/trim.hpp"

#include <map>
#include <utility>

#include "perception/vision/sets.hpp"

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
    const int from_side = std::min(box.x - paper.x, paper.br().x - box.br().x);
    const int from_end = std::min(box.y - paper.y, paper.br().y - box.br().y);
    if (from_side > 0 && from_end > 0) return false;
    const bool speck = box.width <= border && box.height <= border && from_side + from_end <= border;
    const bool arc = from_side + from_end == 0 && piece.area <= 3 * std::max(box.width, box.height);
    return speck || arc || (from_side == 0 && box.width <= 2 && box.height * 4 >= paper.height * 3) ||
           (from_end == 0 && box.height <= 2 && box.width * 2 >= paper.width);
}

/// A part of the border of a paper that lies on the piece's own.
bool lines_outside(const Piece& piece, const Rect& paper) {
    const Rect& box = piece.box;
    if (!encloses(grown(paper, border, border), box)) return false;
    if (overlaps(box, paper) || encloses(grown(paper, 3, 3), box)) return true;
    const bool beside = box.y >= paper.y && box.br().y <= paper.br().y;
    return !beside && (gap(box, paper).y <= 2 || box.width * 2 > paper.width || piece.strength < 100);
}

/// The short end of a frame, such as the one before its title.
bool caps_upright(const Piece& piece, const std::vector<Rect>& uprights) {
    const auto caps = [&](const Rect& rule) {
        return overlaps(grown(piece.box, 1, 1), rule) && holds_corner(grown(piece.box, 2, 2), rule);
    };
    return piece.box.height <= border && std::ranges::any_of(uprights, caps);
}

void remove_borders(const std::vector<Paper>& papers, std::vector<Piece>& pieces) {
    // Pieces are in the order of their tops, so each paper need only look at those in its own rows.
    for (int number = 0; number < std::ssize(papers); ++number) {
        const Rect& box = papers[number].box;
        auto piece = std::ranges::lower_bound(pieces, box.y - border, {}, [](const Piece& p) { return p.box.y; });
        for (; piece != pieces.end() && piece->box.y < box.br().y + border; ++piece) {
            const bool around = papers[number].rectangular && papers[piece->paper].box.area() > box.area();
            const bool nested = around && (encloses(papers[piece->paper].box, box) || !overlaps(piece->box, box));
            if (piece->paper == number ? lines_inside(*piece, box) : nested && lines_outside(*piece, box))
                piece->area = 0;
        }
    }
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

/// Dashes that fall between pixels run together into one faint line.
void take_faint_lines(std::vector<Piece>& pieces, std::vector<Rect>& lines) {
    for (Piece& piece : pieces) {
        const Rect& box = piece.box;
        if (box.width < 20 || piece.strength >= 100 || piece.area == 0 || piece.area > box.width + 2 * box.height)
            continue;
        if (std::ranges::none_of(lines, [&](const Rect& line) { return overlaps(grown(line, border, border), box); }))
            continue;
        lines.push_back(box);
        piece.area = 0;
    }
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
        if (piece.area <= 16 && holds_corner(grown(piece.box, 4, 4), ring) && piece.strength < 100) piece.area = 0;
        return;
    }
    const bool corner = holds_corner(grown(piece.box, 4, 4), ring) &&
                        piece.area <= 2 * (piece.box.width + piece.box.height) &&
                        std::max(piece.box.width, piece.box.height) <= border;
    piece.box = inked_part(image, piece.box & inside, paper);
    if (corner || piece.box.area() <= 4) piece.area = 0;
}

}  // namespace

void remove_trim(const Image& image, const std::vector<Paper>& papers, Pieces& pieces) {
    std::vector<Rect> lines = take_dotted_lines(pieces.all);
    take_faint_lines(pieces.all, lines);
    const std::vector<Rect> rings = rings_of(lines);
    remove_borders(papers, pieces.all);
    for (const Rect& ring : rings) {
        for (Piece& piece : pieces.all) clear_ring(image, ring, papers[piece.paper].fill, piece);
    }
    std::erase_if(pieces.all,
                  [&](const Piece& piece) { return piece.area == 0 || caps_upright(piece, pieces.uprights); });
}

}  // namespace stillclick
