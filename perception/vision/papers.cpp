#include "perception/vision/papers.hpp"

#include <array>
#include <cstring>

#include "perception/vision/sets.hpp"

namespace stillclick {
namespace {

/// No glyph or icon is taken to be larger than this.
constexpr int largest_glyph = 72;

/// Connected pixels of one smooth colour.
struct Region {
    Rect box;
    int area = 0;
    int runs = 0;
    int longest = 0;  ///< of its runs
    int stacked = 0;  ///< pixels that have another of the region above them
    int hull = 0;     ///< the area with the holes in each row filled
    int grainy = 0;   ///< area of the runs that have a grain, as those in a photograph do
    Run last{.y = -1};
    Pixel fill = 0;  ///< its commonest colour, by a running vote
    int votes = 0;
};

int end_of_run(const Pixel* row, int x, int width) {
    constexpr int block = 8;
    for (++x; x < width && smooth(row[x], row[x - 1]); ++x) {
        while (x + block + 1 < width && std::memcmp(row + x, row + x + 1, block * sizeof(Pixel)) == 0) x += block;
    }
    return x;
}

/// Single pixels are left out: nearly all are the edges of glyphs.
std::vector<Run> smooth_runs(const Image& image) {
    std::vector<Run> runs;
    runs.reserve(image.rows * 24UL);
    for (int y = 0; y < image.rows; ++y) {
        const auto* row = image.ptr<Pixel>(y);
        for (int x = 0; x < image.cols;) {
            const int end = end_of_run(row, x, image.cols);
            if (end - x > 1) runs.push_back({y, x, end});
            x = end;
        }
    }
    return runs;
}

/// A gradient changes along one axis only.
bool has_grain(const Image& image, const Run& run) {
    if (run.length() < 4 || run.y == 0) return false;
    const int x = (run.begin + run.end) / 2;
    const Pixel middle = pixel_at(image, x, run.y);
    return middle != pixel_at(image, x - 1, run.y) && middle != pixel_at(image, x, run.y - 1);
}

void add(Region& region, const Run& run, const Image& image) {
    region.box |= run.box();
    region.area += run.length();
    region.hull += run.end - (region.last.y == run.y ? region.last.end : run.begin);
    region.grainy += has_grain(image, run) ? run.length() : 0;
    region.runs += 1;
    region.longest = std::max(region.longest, run.length());
    region.last = run;
    const Pixel colour = pixel_at(image, (run.begin + run.end) / 2, run.y);
    region.votes += smooth(colour, region.fill) ? run.length() : -run.length();
    if (region.votes < 0) region.fill = colour;
    region.votes = std::abs(region.votes);
}

/// A glossy face changes its shade in steps, each of which runs from one side of it to the other.
bool is_sheen(const Run& upper, const Run& lower, int step) {
    const bool flush = upper.begin == lower.begin || upper.end == lower.end;
    return step <= 14 && flush && std::min(upper.length(), lower.length()) >= 12;
}

/// Leaves the number of its region in each run.
std::vector<Region> connect(const Image& image, std::vector<Run>& runs) {
    Sets sets(runs.size());
    std::vector<int> stacked(runs.size());
    for_each_contact(runs, 0, [&](int upper, int lower) {
        const int begin = std::max(runs[upper].begin, runs[lower].begin);
        const int end = std::min(runs[upper].end, runs[lower].end);
        const int x = (begin + end) / 2;
        const Pixel above = pixel_at(image, x, runs[upper].y);
        const Pixel below = pixel_at(image, x, runs[lower].y);
        if (!smooth(above, below) && !is_sheen(runs[upper], runs[lower], distance(above, below))) return;
        sets.join(upper, lower);
        stacked[lower] += end - begin;
    });
    const std::vector<int> numbers = std::move(sets).numbered();
    std::vector<Region> regions;
    for (size_t i = 0; i < runs.size(); ++i) {
        if (numbers[i] == std::ssize(regions)) regions.emplace_back();
        runs[i].paper = numbers[i];
        add(regions[numbers[i]], runs[i], image);
        regions[numbers[i]].stacked += stacked[i];
    }
    return regions;
}

bool is_rectangular(const Region& region) {
    return region.hull >= 0.74 * region.box.area() && region.area >= 0.45 * region.box.area();
}

/// What lies just outside a region, in one direction.
struct Wall {
    int thickness = 0;  ///< how far it is to the region's own colour again; 0 if that is not near
    int strength = 0;
    int beyond = 0;  ///< how much the colour past any border differs from the region's
};

Wall wall_from(const Image& image, Point start, Point step, Pixel fill) {
    Wall wall;
    for (int i = 0; i < 12 && bounds(image).contains(start + i * step); ++i) {
        const Point at = start + i * step;
        const int apart = distance(pixel_at(image, at.x, at.y), fill);
        if (apart <= smooth_step && wall.strength > 0) return {i, wall.strength, wall.beyond};
        wall.strength = std::max(wall.strength, apart);
        if (i == 1 || i == 2) wall.beyond = std::max(wall.beyond, apart);
    }
    return wall;
}

/// Whether a region of a glyph's size is the hole in a glyph or the body of an icon, rather than a small button.
bool is_part_of_ink(const Image& image, const Region& region) {
    constexpr int strong = 80;
    const Pixel fill = region.fill;
    const Rect& box = region.box;
    const Point middle = centre(box);
    const std::array walls{
        wall_from(image, {box.x - 1, middle.y}, {-1, 0}, fill), wall_from(image, {box.br().x, middle.y}, {1, 0}, fill),
        wall_from(image, {middle.x, box.y - 1}, {0, -1}, fill), wall_from(image, {middle.x, box.br().y}, {0, 1}, fill)};
    const int side = std::min(box.width, box.height);
    const auto stroke = [&](const Wall& wall) { return wall.strength > strong && wall.thickness * 15 >= side; };
    if (std::ranges::count_if(walls, stroke) >= 3) return true;
    const auto strong_walls = std::ranges::count_if(walls, [](const Wall& wall) { return wall.strength > strong; });
    const bool holds_label = region.area < region.hull && region.area >= 0.75 * region.hull;
    if (!holds_label || region.longest < 0.7 * box.width) return strong_walls >= 3;
    if (std::ranges::count_if(walls, [](const Wall& wall) { return wall.beyond > strong; }) < 3) return false;
    return region.area < 0.8 * region.hull || side < 22 || (side <= 32 && region.hull < 0.96 * box.area());
}

bool is_paper(const Image& image, const Region& region) {
    const auto [shorter, longer] = std::minmax(region.box.width, region.box.height);
    if (shorter < 9 || longer < 17 || region.grainy * 3 > region.area) return false;
    if (region.box.size() == image.size()) return region.area >= 3 * region.runs || is_rectangular(region);
    // Bold letters that touch are as solid as a button, but have no margin that runs along them.
    const bool spanned = region.longest >= 0.7 * region.box.width;
    if (!spanned && region.box.height <= largest_glyph && is_part_of_ink(image, region)) return false;
    if (longer > largest_glyph) {
        const bool thick = region.area >= 5 * region.runs && region.area >= 4 * (region.area - region.stacked);
        return thick || is_rectangular(region);
    }
    if (!is_rectangular(region)) return false;
    return (region.box.width > 36 && region.box.width > 1.55 * region.box.height) || !is_part_of_ink(image, region);
}

}  // namespace

Papers find_papers(const Image& image) {
    Papers papers{.runs = smooth_runs(image)};
    std::vector<int> numbers;
    for (const Region& region : connect(image, papers.runs)) {
        const bool paper = is_paper(image, region);
        numbers.push_back(paper ? int(papers.all.size()) : -1);
        if (paper) papers.all.push_back({region.box, region.fill, is_rectangular(region)});
    }
    for (Run& run : papers.runs) run.paper = numbers[run.paper];
    std::erase_if(papers.runs, [](const Run& run) { return run.paper < 0; });
    return papers;
}

}  // namespace stillclick
