#include "evidence/store/blobs.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <mutex>

namespace stillclick {
namespace {

constexpr int compression_level = 6;

/// Making one costs more than using it. It is not kept in a thread_local, which MinGW frees before it destroys it.
std::shared_ptr<ZSTD_CCtx> borrowed_context() {
    static std::mutex mutex;
    static std::vector<std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)>> idle;
    const auto give_back = [](ZSTD_CCtx* context) {
        const std::scoped_lock lock(mutex);
        idle.emplace_back(context, ZSTD_freeCCtx);
    };
    const std::scoped_lock lock(mutex);
    if (idle.empty()) return {ZSTD_createCCtx(), give_back};
    ZSTD_CCtx* const context = idle.back().release();
    idle.pop_back();
    return {context, give_back};
}

std::vector<unsigned char> compressed(std::string_view bytes) {
    const auto context = borrowed_context();
    std::vector<unsigned char> frame(ZSTD_compressBound(bytes.size()));
    const size_t size =
        ZSTD_compressCCtx(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size(), compression_level);
    if (ZSTD_isError(size) != 0) throw MachineError(fmt::format("cannot compress: {}", ZSTD_getErrorName(size)));
    frame.resize(size);
    return frame;
}

std::optional<std::string> decompressed(std::string_view frame) {
    constexpr size_t largest = size_t{1} << 30;  // a damaged header can claim any size
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > largest) return std::nullopt;
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size) return std::nullopt;
    return bytes;
}

}  // namespace

std::optional<int64_t> find_blob(Database& database, const Digest& hash) {
    return database.integer("SELECT id FROM blobs WHERE hash = ?", {hash});
}

int64_t save_blob(Database& database, std::string_view bytes) {
    const Digest hash = sha256(bytes);
    if (const auto id = find_blob(database, hash)) return *id;
    return database.insert("INSERT INTO blobs (hash, data) VALUES (?, ?)", {hash, compressed(bytes)});
}

std::string load_blob(Database& database, int64_t id) {
    Rows row = database.query("SELECT data FROM blobs WHERE id = ?", {id});
    auto bytes = row.next() ? decompressed(row.text(0)) : std::nullopt;
    if (!bytes || find_blob(database, sha256(*bytes)) != id) {
        throw DamagedDatabase(database.file(), fmt::format("blob {} does not match its hash", id));
    }
    return std::move(*bytes);
}

}  // namespace stillclick
