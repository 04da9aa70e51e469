#pragma once

#include <deque>
#include <future>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <unordered_map>

#include "evidence/store/tiles.hpp"

namespace stillclick {

/// The pictures of a report. Screenshots stay in tiles, as in the store, and the page puts together those that it
/// shows: each tile is encoded once, on a sheet with others.
///
/// The first few megabytes go into the page itself. The rest, which would slow its opening, go into a folder beside
/// it, as scripts, because a page that was opened from a file may not read the pixels of an image file.
class Gallery {
public:
    explicit Gallery(std::filesystem::path report_folder) : folder_(std::move(report_folder)) {}

    // These give the index by which the page knows the picture or image. What is needed first should be added first.
    size_t add_picture(Database& store, int64_t picture);
    size_t add_image(const std::string& png);

    /// The page's `Gallery`.
    nlohmann::ordered_json finish();
    /// Removes the files that an earlier report had and this one has not.
    void sweep() const;

private:
    struct TiledPicture {
        Size size;
        std::vector<size_t> tiles;
    };

    size_t add_tile(Database& store, const StoredPicture::Tile& tile);
    void encode_sheet();
    void collect_sheets(size_t left_encoding);
    std::string source_of(const std::string& png, const Digest& hash);

    std::filesystem::path folder_;
    std::unordered_map<int64_t, size_t> picture_indexes_, tile_indexes_;
    std::map<Digest, size_t> image_indexes_;
    std::vector<TiledPicture> pictures_;
    std::vector<std::string> images_, sheets_;
    Image sheet_;
    std::deque<std::future<std::string>> encoding_;
    size_t inlined_bytes_ = 0;
    std::set<std::string> files_;
};

}  // namespace stillclick
