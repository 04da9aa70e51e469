#include "vision/toggles.hpp"

#include <optional>

namespace stillclick {
namespace {

bool is_square(const Rect& box) {
    return box.height >= 10 && box.height <= 42 && std::abs(box.width - box.height) <= 1 + box.height / 16;
}

/// The share of the box that its outline encloses: 1 for a square, 0.79 for a circle. 0 unless it is symmetrical.
double fullness(const Image& image, const Rect& box, Pixel paper) {
    int area = 0;
    int lopsided = 0;
    for (int y = box.y; y < box.br().y; ++y) {
        int left = box.x;
        int right = box.br().x;
        while (left < right && distance(pixel_at(image, left, y), paper) <= 8) ++left;
        while (left < right && distance(pixel_at(image, right - 1, y), paper) <= 8) --right;
        area += right - left;
        lopsided += std::abs((left - box.x) - (box.br().x - right)) > 1 ? 1 : 0;
    }
    return lopsided > 2 ? 0 : double(area) / box.area();
}

std::optional<bool> state_of(const Image& image, const Rect& box) {
    const Pixel paper = paper_around(image, grown(box, 1, 1));
    if (box.height < 12 || fullness(image, box, paper) < 0.74) return {};
    const Rect face = grown(box, -box.width / 4, -box.height / 4);
    const Pixel fill = paper_around(image, face);
    if (distance(fill, paper) <= smooth_step) return {};
    if (distance(fill, paper) > 100 && chroma(colour_of(fill)) < 50) return {};
    return !inked_part(image, face, fill).empty();
}

}  // namespace

std::vector<Toggle> find_toggles(const Image& image, const std::vector<Paper>& papers,
                                 const std::vector<Piece>& pieces) {
    std::vector<Toggle> toggles;
    const auto consider = [&](const Rect& box) {
        if (const auto on = is_square(box) ? state_of(image, box) : std::nullopt) toggles.push_back({box, *on});
    };
    for (const Piece& piece : pieces) consider(piece.box);
    for (const Paper& paper : papers) consider(grown(paper.box, 2, 2) & bounds(image));
    return toggles;
}

}  // namespace stillclick
