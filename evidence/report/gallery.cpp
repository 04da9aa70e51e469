#include "evidence/report/gallery.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "schema/files.hpp"

namespace stillclick {
namespace {

constexpr int tiles_to_a_sheet = 64;
constexpr size_t most_inlined_bytes = size_t{4} << 20;
constexpr std::string_view side_folder = "stillclick-pictures";
constexpr size_t side_name_length = 24;

bool is_side_file(const std::filesystem::path& file) {
    const std::string stem = file.stem().string();
    return file.extension() == ".js" && stem.size() == side_name_length && is_hash_prefix(stem);
}

}  // namespace

size_t Gallery::add_picture(Database& store, int64_t picture) {
    const auto [known, is_new] = picture_indexes_.try_emplace(picture, pictures_.size());
    if (is_new) {
        const StoredPicture stored = load_picture(store, picture);
        TiledPicture& added = pictures_.emplace_back(TiledPicture{stored.size});
        for (const auto& tile : stored.tiles) added.tiles.push_back(add_tile(store, tile));
    }
    return known->second;
}

size_t Gallery::add_tile(Database& store, const StoredPicture::Tile& tile) {
    // A blob is only bytes: those of a flat tile at the right edge may also be those of one at the bottom.
    const int64_t key = tile.blob * tile_side + tile.box.width - 1;
    const auto [known, is_new] = tile_indexes_.try_emplace(key, tile_indexes_.size());
    if (is_new) {
        const int place = static_cast<int>(known->second % tiles_to_a_sheet);
        if (place == 0) sheet_ = Image(tiles_to_a_sheet * tile_side, tile_side, CV_8UC4, cv::Scalar::all(255));
        load_tile(store, tile).copyTo(sheet_(Rect({0, place * tile_side}, tile.box.size())));
        if (place == tiles_to_a_sheet - 1) encode_sheet();
    }
    return known->second;
}

void Gallery::encode_sheet() {
    encoding_.push_back(std::async(std::launch::async, encode_png, std::exchange(sheet_, {})));
    collect_sheets(std::thread::hardware_concurrency());
}

void Gallery::collect_sheets(size_t left_encoding) {
    for (; encoding_.size() > left_encoding; encoding_.pop_front()) {
        const std::string png = encoding_.front().get();
        sheets_.push_back(source_of(png, sha256(png)));
    }
}

size_t Gallery::add_image(const std::string& png) {
    const Digest hash = sha256(png);
    const auto [known, is_new] = image_indexes_.try_emplace(hash, images_.size());
    if (is_new) images_.push_back(source_of(png, hash));
    return known->second;
}

std::string Gallery::source_of(const std::string& png, const Digest& hash) {
    std::string address = "data:image/png;base64," + base64(png);
    inlined_bytes_ += address.size();
    if (inlined_bytes_ <= most_inlined_bytes) return address;
    const std::string name = hexadecimal(hash).substr(0, side_name_length) + ".js";
    write_file(folder_ / side_folder / name, fmt::format("document.currentScript.dataset.png = \"{}\";\n", address));
    files_.insert(name);
    return fmt::format("{}/{}", side_folder, name);
}

nlohmann::ordered_json Gallery::finish() {
    if (!sheet_.empty()) encode_sheet();
    collect_sheets(0);
    auto pictures = nlohmann::ordered_json::array();
    for (const auto& [size, tiles] : pictures_) {
        pictures.push_back({{"width", size.width}, {"height", size.height}, {"tiles", tiles}});
    }
    return {{"tile_side", tile_side},
            {"tiles_to_a_sheet", tiles_to_a_sheet},
            {"pictures", std::move(pictures)},
            {"sheets", sheets_},
            {"images", images_}};
}

void Gallery::sweep() const {
    std::error_code ignored;  // what stays does no harm
    bool removed_any = false;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / side_folder, ignored)) {
        const bool is_old = is_side_file(entry.path()) && !files_.contains(entry.path().filename().string());
        if (is_old) removed_any |= remove(entry.path(), ignored);
    }
    if (removed_any && is_directory(symlink_status(folder_ / side_folder))) remove(folder_ / side_folder, ignored);
}

}  // namespace stillclick
