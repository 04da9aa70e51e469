#pragma once

#include <deque>
#include <vector>

#include "base/image.hpp"
#include "evidence/store/digest.hpp"

namespace stillclick {

inline constexpr int tile_side = 64;

/// An image with the hashes of its tiles. Most of a window stays the same from step to step, and a tile is kept once.
struct TiledImage {
    Image pixels;
    std::vector<Digest> tiles;  ///< in reading order
    Digest hash{};
};

/// Remembers the last image of each of a few sizes, and hashes only the tiles that differ from it.
class Tiler {
public:
    TiledImage cut(const Image& image);

private:
    std::deque<TiledImage> recent_;
};

/// Gives the id of the picture, which is added if it is new. The caller holds a transaction.
int64_t save_picture(Database& database, const TiledImage& image);

/// A picture in the store, whose pixels have not been read.
struct StoredPicture {
    struct Tile {
        Rect box;
        int64_t blob = 0;
    };
    Size size;
    std::vector<Tile> tiles;  ///< in reading order
};

// These throw DamagedDatabase for what is missing or does not match its hash.
StoredPicture load_picture(Database& database, int64_t id);
Image load_tile(Database& database, const StoredPicture::Tile& tile);

}  // namespace stillclick
