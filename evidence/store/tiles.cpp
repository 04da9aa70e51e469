#include "evidence/store/tiles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/store/blobs.hpp"

namespace stillclick {
namespace {

constexpr size_t remembered_sizes = 8;

std::vector<Rect> tile_boxes(Size size) {
    std::vector<Rect> boxes;
    for (int y = 0; y < size.height; y += tile_side) {
        for (int x = 0; x < size.width; x += tile_side) {
            boxes.push_back(Rect(x, y, tile_side, tile_side) & Rect({}, size));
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
    for (const Rect& box : tile_boxes(image.size())) {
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
    for (const Rect& box : tile_boxes(image.pixels.size())) {
        const auto known = find_blob(database, image.tiles[ids.size()]);
        ids.push_back(known ? *known : save_blob(database, tile_bytes(image.pixels, box)));
    }
    return database.insert(
        "INSERT INTO pictures (hash, width, height, tiles) VALUES (?, ?, ?, ?)",
        {image.hash, image.pixels.cols, image.pixels.rows, fmt::format("[{}]", fmt::join(ids, ","))});
}

StoredPicture load_picture(Database& database, int64_t id) {
    const auto damage = [&] {
        return DamagedDatabase(database.file(), fmt::format("picture {} does not match its hash", id));
    };
    Rows row =
        database.query("SELECT hash, width, height, tiles FROM pictures WHERE id = ? AND json_valid(tiles)", {id});
    if (!row.next()) throw damage();
    Digester whole;
    whole.add({row.value(1), row.value(2)});
    std::vector<int64_t> blobs;
    Rows tile = database.query("SELECT value, (SELECT hash FROM blobs WHERE blobs.id = value) FROM json_each(?)",
                               {row.text(3)});
    while (tile.next()) {
        blobs.push_back(tile.integer(0));
        whole.add({tile.value(1)});
    }
    if (!is_digest(row.value(0), whole.digest())) throw damage();

    StoredPicture picture{.size = {row.small(1), row.small(2)}};
    for (const Rect& box : tile_boxes(picture.size)) picture.tiles.push_back({box, blobs.at(picture.tiles.size())});
    return picture;
}

Image load_tile(Database& database, const StoredPicture::Tile& tile) {
    const std::string bytes = load_blob(database, tile.blob);
    Image pixels(tile.box.size(), CV_8UC4);
    if (bytes.size() != pixels.total() * pixels.elemSize()) {
        throw DamagedDatabase(database.file(), fmt::format("blob {} is no tile", tile.blob));
    }
    std::ranges::copy(bytes, pixels.ptr<char>());
    return pixels;
}

}  // namespace stillclick
