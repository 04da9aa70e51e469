#include "perception/vision/toggles.hpp"

#include <optional>

namespace stillclick {
namespace {

/// A bevel or a pale track differs from the window by little more than this.
constexpr int visible = 6;

/// Everything that stands out from the paper around a seed.
struct Figure {
    const Image& image;
    Rect box;
    Pixel paper;

    /// By shares of the box.
    Pixel at(double x, double y) const {
        return pixel_at(image, box.x + int(x * box.width - 0.01), box.y + int(y * box.height - 0.01));
    }

    bool shows(int x, int y) const { return distance(pixel_at(image, x, y), paper) > visible; }

    bool shows(const Rect& line) const {
        for (int i = 0; i < line.area(); ++i) {
            if (shows(line.x + i % line.width, line.y + i / line.width)) return true;
        }
        return false;
    }
};

/// Grows the figure until paper surrounds it. False if it outgrows the room.
bool isolate(Figure& figure, const Rect& room) {
    for (Rect before; before != figure.box;) {
        const Rect box = before = figure.box;
        for (const Rect& line : {Rect(box.x - 1, box.y, 1, box.height), Rect(box.br().x, box.y, 1, box.height),
                                 Rect(box.x, box.y - 1, box.width, 1), Rect(box.x, box.br().y, box.width, 1)}) {
            if (!encloses(bounds(figure.image), line) || !figure.shows(line)) continue;
            if (!encloses(room, line)) return false;
            figure.box |= line;
        }
    }
    return true;
}

/// The share of the box that the outline encloses: 1 for a square, 0.79 for a circle. 0 unless it is symmetrical.
double fullness(const Figure& figure) {
    const Rect& box = figure.box;
    int area = 0;
    int lopsided = 0;
    for (int y = box.y; y < box.br().y; ++y) {
        int left = box.x;
        int right = box.br().x;
        while (left < right && !figure.shows(left, y)) ++left;
        while (left < right && !figure.shows(right - 1, y)) --right;
        area += right - left;
        lopsided += std::abs((left - box.x) - (box.br().x - right)) > 1 + box.width / 20 ? 1 : 0;
    }
    return lopsided > 2 + box.height / 6 ? 0 : double(area) / box.area();
}

bool is_plain(const Figure& figure, double x, double y, double dx, double dy) {
    const Pixel middle = figure.at(x, y);
    for (int i = 0; i < 81; ++i) {
        const double u = (i % 9 - 4) / 4.0;
        const double v = (i / 9 - 4) / 4.0;  // NOLINT(bugprone-integer-division): the row of a grid
        if (u * u + v * v <= 1 && distance(figure.at(x + u * dx, y + v * dy), middle) > 20) return false;
    }
    return true;
}

/// By the mean, in which the fringes of subpixel smoothing cancel.
bool is_coloured(const Figure& figure) {
    const cv::Scalar mean = cv::mean(figure.image(figure.box));
    return chroma(cv::Vec3d(mean[0], mean[1], mean[2])) > 35;
}

/// Whether the outline has no opening, as an n or an M has. A bevel may have the paper's colour along one edge.
bool is_closed(const Figure& figure) {
    const Rect& box = figure.box;
    const Point middle = centre(box);
    const Rect across(box.x, middle.y, 3, 1);
    const Rect down(middle.x, box.y, 1, 2);
    return figure.shows(across) && figure.shows(across + Point(box.width - 3, 0)) && figure.shows(down) &&
           figure.shows(down + Point(0, box.height - 2));
}

bool is_bevelled(const Figure& figure) {
    // Shadow on the upper left, and on the lower right a light that is no darker than the paper.
    const auto shade = [&](double x, double y) { return colour_of(figure.at(x, y))[1] - colour_of(figure.paper)[1]; };
    return std::min({shade(0.01, 0.5), shade(0.12, 0.5), shade(0.26, 0.26)}) < -40 && shade(1, 0.5) > -25;
}

/// An outline around bare paper is a glyph, unless it is paler than text and drawn with more care.
bool is_pale_outline(const Figure& figure) {
    const Rect& box = figure.box;
    for (int i = 0; i < box.area(); ++i) {
        const int x = i % box.width;
        const auto* row = figure.image.ptr<Pixel>(box.y + i / box.width) + box.x;
        // At a fractional scale, one side of a line is smoothed otherwise than the other.
        const auto mirrored = [&](int shift) {
            return colour_of(row[std::clamp(box.width - 1 - x + shift, -1, box.width)])[1];
        };
        const bool has_margin = box.height >= 16 && encloses(bounds(figure.image), grown(box, 1, 0));
        const auto [darkest, lightest] =
            has_margin ? std::minmax({mirrored(-1), mirrored(0), mirrored(1)}) : std::minmax({mirrored(0)});
        const int shade = colour_of(row[x])[1];
        const bool is_symmetrical = shade >= darkest - 28 && shade <= lightest + 28;
        if (!is_symmetrical || distance(row[x], figure.paper) > 180) return false;
    }
    const bool thin = distance(figure.at(0.19, 0.5), figure.at(0.5, 0.5)) <= 2 * visible;
    return thin && box.height >= 12 &&
           distance(figure.at(0.01, 0.5), figure.at(0.5, 0.01)) <= (box.height >= 16 ? 80 : 28);
}

/// A web page may keep its white widgets on any background.
bool is_white(Pixel face) { return colour_of(face) == Colour::all(255); }

/// Whether a face of this colour is a widget's, rather than paper in a glyph or the ink of an icon.
bool is_widget_face(const Figure& figure, Pixel face) {
    const int apart = distance(face, figure.paper);
    if (apart <= visible) return is_pale_outline(figure);
    const Pixel rim = figure.at(0.01, 0.5);
    const bool framed = distance(rim, face) > 12 && distance(rim, figure.paper) > 12;
    return is_bevelled(figure) || (framed && (apart < 110 || is_white(face)));
}

bool is_pale_rim(const Figure& figure) {
    const Pixel rim = figure.at(0.01, 0.5);
    return distance(rim, figure.paper) <= 150 && smooth(rim, figure.at(1, 0.5)) &&
           distance(rim, figure.at(0.5, 0.01)) <= 28;
}

/// The strokes on a square face: a tick is low on the left and high on the right, a cross reaches all four corners.
bool has_tick(const Figure& figure) {
    const Rect inside = grown(figure.box, -figure.box.width / 6, -figure.box.height / 6);
    const Pixel face = paper_around(figure.image, grown(inside, -1, -1));
    const auto inked = [&](int x, int y) { return distance(pixel_at(figure.image, x, y), face) > 90; };
    Rect sign;
    for (int i = 0; i < inside.area(); ++i) {
        const Point at = inside.tl() + Point(i % inside.width, i / inside.width);
        if (inked(at.x, at.y)) sign |= Rect(at, Size(1, 1));
    }
    if (sign.width < 0.44 * figure.box.width || sign.height < 0.3 * figure.box.height) return false;
    const auto reaches = [&](double x, double y) {
        const int side = std::max(2, sign.width / 4);
        const Point from = sign.tl() + Point(int(x * (sign.width - side)), int(y * (sign.height - side)));
        for (int i = 0; i < side * side; ++i) {
            if (inked(from.x + i % side, from.y + i / side)) return true;
        }
        return false;
    };
    const bool bare = distance(face, figure.paper) <= visible;
    const bool on_paper = distance(figure.at(0.3, 0.25), figure.paper) <= visible;
    if ((bare || on_paper) && !is_pale_rim(figure)) return false;
    if (distance(face, figure.paper) > 150 && !is_coloured(figure) && !(is_white(face) && is_pale_rim(figure)))
        return false;
    if (!reaches(1, 0)) return false;
    if (!reaches(1, 1)) return !reaches(0.25, 0) && reaches(0.35, 1) && reaches(0, 0.6);
    return !bare && figure.box.width <= 15 && is_bevelled(figure) && reaches(0, 0) && reaches(0, 1);
}

/// A dot in the middle, which ends at the same distance in every direction.
bool has_dot(const Figure& figure) {
    const Pixel dot = figure.at(0.5, 0.5);
    double nearest = 1;
    double farthest = 0;
    Pixel face = dot;
    for (const auto& [dx, dy] : {std::pair(1.0, 0.0), {-1, 0}, {0, 1}, {0, -1}, {0.7, 0.7}, {-0.7, 0.7}, {0.7, -0.7}}) {
        double radius = 0.04;
        const auto along = [&, x = dx, y = dy](double r) { return figure.at(0.5 + r * x, 0.5 + r * y); };
        while (radius < 0.44 && distance(along(radius), dot) < 70) radius += 0.02;
        nearest = std::min(nearest, radius);
        farthest = std::max(farthest, radius);
        face = along(std::min(radius + 0.04, 0.45));
    }
    if (nearest < 0.1 || farthest > 0.42 || farthest - nearest > 0.17) return false;
    if (is_coloured(figure)) return distance(dot, figure.paper) > visible;
    return farthest - nearest <= 0.1 + 1.0 / figure.box.width && is_plain(figure, 0.5, 0.5, 0.07, 0.07) &&
           distance(dot, figure.paper) > 70 && distance(figure.at(1, 0.5), dot) > 70 &&
           (distance(face, figure.paper) > visible || is_pale_rim(figure));
}

std::optional<bool> state_of_box(const Figure& figure) {
    const Rect& box = figure.box;
    if (box.height < 10 || box.height > 36 || std::abs(box.width - box.height) > 1 + box.height / 12) return {};
    const double full = is_closed(figure) ? fullness(figure) : 0;
    const bool diamond = full < 0.68 && distance(figure.at(0.5, 0.5), figure.paper) > visible && is_bevelled(figure);
    if (full < (diamond ? 0.45 : 0.68)) return {};
    const double reach = diamond ? 0.16 : 0.27;
    if (is_plain(figure, 0.5, 0.5, reach, reach) && (diamond || !has_dot(figure))) {
        // Tk shows that a box is ticked by filling it with colour.
        const Pixel face = figure.at(0.5, 0.5);
        const bool coloured = chroma(colour_of(face)) > 45 && distance(face, figure.paper) > 45;
        if (coloured ? is_bevelled(figure) : is_widget_face(figure, face)) return coloured;
        return {};
    }
    if (full > 0.92 ? has_tick(figure) : has_dot(figure)) return true;
    return {};
}

/// A pill with a plain knob at one end. It is on when the knob is on the right.
std::optional<bool> state_of_switch(const Figure& figure) {
    const double aspect = double(figure.box.width) / figure.box.height;
    if (figure.box.height < 14 || aspect < 1.55 || aspect > 2.3) return {};
    const double full = fullness(figure);
    const double end = 0.5 / aspect;
    if (full < 0.82 || full > 0.95 || distance(figure.at(end, 0.5), figure.at(1 - end, 0.5)) <= visible) return {};
    if (!is_plain(figure, end, 0.5, end / 2, 0.25) || !is_plain(figure, 1 - end, 0.5, end / 2, 0.25)) return {};
    const Pixel track = figure.at(0.5, 0.17);
    return distance(track, figure.at(end, 0.5)) < distance(track, figure.at(1 - end, 0.5));
}

}  // namespace

std::vector<Toggle> find_toggles(const Image& image, const std::vector<Paper>& papers,
                                 const std::vector<Piece>& pieces) {
    std::vector<Toggle> toggles;
    const auto consider = [&](const Rect& seed, Pixel paper) {
        if (std::ranges::any_of(toggles, [&](const Toggle& known) { return overlaps(known.box, seed); })) return;
        Figure figure{image, seed, paper};
        const int rim = seed.width * 2 > seed.height * 3 ? seed.height : 3 + seed.height / 8;
        if (!isolate(figure, grown(seed, seed.height >= 14 ? seed.height * 3 / 2 : rim, rim))) return;
        const auto on = figure.box.width * 2 > figure.box.height * 3 ? state_of_switch(figure) : state_of_box(figure);
        if (on) toggles.push_back({figure.box, *on});
    };
    for (const Piece& piece : pieces) {
        const Rect& box = piece.box;
        const bool square = box.height >= 9 && std::abs(box.width - box.height) <= 1 + box.height / 10;
        const bool pill = box.height >= 14 && box.width > box.height && box.width <= 2.3 * box.height;
        if (box.height <= 60 && (square || pill)) consider(box, papers[piece.paper].fill);
        // All that is ink of a switch in a dark theme may be its upper edge.
        const bool edge = piece.strength < 64 && box.width >= 20 && box.width <= 100 && box.height * 2 < box.width;
        if (edge) consider(Rect(box.x, box.y, box.width, box.width / 2) & bounds(image), papers[piece.paper].fill);
    }
    for (const Paper& paper : papers) {
        const Rect& box = paper.box;
        if (box.height > 60 || box.width > 2.3 * box.height) continue;
        consider(box, paper_around(image, grown(box, 2 + box.height / 10, 2 + box.height / 10)));
    }
    return toggles;
}

}  // namespace stillclick
