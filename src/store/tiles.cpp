#include "store/tiles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "store/blobs.hpp"

namespace stillclick {
namespace {

constexpr int tile_side = 64;
constexpr size_t remembered_sizes = 8;

std::vector<Rect> tile_boxes(const Image& image) {
    std::vector<Rect> boxes;
    for (int y = 0; y < image.rows; y += tile_side) {
        for (int x = 0; x < image.cols; x += tile_side) {
            boxes.push_back(Rect(x, y, tile_side, tile_side) & bounds(image));
        }
    }
    return boxes;
}

std::string_view tile_row(const Image& image, const Rect& box, int y) {
    return {image.ptr<char>(y, box.x), box.width * image.elemSize()};
}

std::string tile_bytes(const Image& image, const Rect& box) {
    std::string bytes;
    bytes.reserve(box.area() * image.elemSize());
    for (int y = box.y; y < box.br().y; ++y) bytes += tile_row(image, box, y);
    return bytes;
}

bool same_tile(const Image& a, const Image& b, const Rect& box) {
    if (a.data == b.data && a.step[0] == b.step[0]) return true;
    for (int y = box.y; y < box.br().y; ++y) {
        if (tile_row(a, box, y) != tile_row(b, box, y)) return false;
    }
    return true;
}

}  // namespace

TiledImage Tiler::cut(const Image& image) {
    const auto last =
        std::ranges::find_if(recent_, [&](const TiledImage& known) { return known.pixels.size() == image.size(); });
    TiledImage tiled{.pixels = image};
    Digester whole;
    whole.add({image.cols, image.rows});
    for (const Rect& box : tile_boxes(image)) {
        const bool unchanged = last != recent_.end() && same_tile(last->pixels, image, box);
        tiled.tiles.push_back(unchanged ? last->tiles[tiled.tiles.size()] : sha256(tile_bytes(image, box)));
        whole.add({tiled.tiles.back()});
    }
    tiled.hash = whole.digest();

    if (last != recent_.end()) recent_.erase(last);
    if (recent_.size() == remembered_sizes) recent_.pop_back();
    recent_.push_front(tiled);
    return tiled;
}

int64_t save_picture(Database& database, const TiledImage& image) {
    if (const auto id = database.integer("SELECT id FROM pictures WHERE hash = ?", {image.hash})) return *id;
    std::vector<int64_t> ids;
    for (const Rect& box : tile_boxes(image.pixels)) {
        const auto known = find_blob(database, image.tiles[ids.size()]);
        ids.push_back(known ? *known : save_blob(database, tile_bytes(image.pixels, box)));
    }
    return database.insert(
        "INSERT INTO pictures (hash, width, height, tiles) VALUES (?, ?, ?, ?)",
        {image.hash, image.pixels.cols, image.pixels.rows, fmt::format("[{}]", fmt::join(ids, ","))});
}

}  // namespace stillclick
