#include "base/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <random>

#include "base/errors.hpp"
#include "base/sync.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

void write_in_place(const fs::path& path, std::string_view content) {
    std::ofstream out(path, std::ios::binary);
    out << content;
    out.close();
    if (!out) throw std::system_error(last_error());
}

fs::path new_draft_beside(const fs::path& path) {
    fs::create_directories(path.parent_path());
    return path.parent_path() / fmt::format(".stillclick-{:08x}.tmp", std::random_device()());
}

MachineError unwritable(const fs::path& path, const std::system_error& error) {
    return MachineError{fmt::format("cannot write {}: {}", path.string(), error.code().message())};
}

void replace(const fs::path& path, std::string_view content) {
    const fs::path draft = new_draft_beside(path);
    try {
        write_in_place(draft, content);
        sync_file(draft);
        if (fs::exists(path)) fs::permissions(draft, fs::status(path).permissions());
        fs::rename(draft, path);
        sync_folder(path.parent_path());
    } catch (const std::system_error&) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        throw;
    }
}

}  // namespace

std::optional<std::string> read_file(const fs::path& path, size_t limit) {
    std::ifstream in(path, std::ios::binary);
    const std::error_code failure = last_error();
    std::error_code error;
    if (!in && fs::status(path, error).type() == fs::file_type::not_found) return std::nullopt;
    if (!in) throw UsageError(fmt::format("cannot read {}: {}", path.string(), failure.message()));
    // A file is read at one go. A pipe has no size, and is read in ever larger blocks.
    const uintmax_t size = fs::file_size(path, error);
    std::string content;
    for (size_t block = error ? 1 << 16 : size + 1; in; block *= 2) {
        const size_t had = content.size();
        content.resize(std::min(had + block, limit + 1));
        in.read(content.data() + had, static_cast<std::streamsize>(content.size() - had));
        content.resize(had + in.gcount());
        if (content.size() > limit) {
            throw UsageError(fmt::format("{} is larger than the limit of {} MiB", path.string(), limit >> 20));
        }
    }
    if (!in.eof()) throw UsageError(fmt::format("cannot read {}: {}", path.string(), last_error().message()));
    return content;
}

void write_file(const fs::path& path, std::string_view content) try {
    if (fs::is_other(path)) {
        write_in_place(path, content);  // a pipe or a device, such as /dev/stdout
    } else {
        replace(fs::weakly_canonical(fs::absolute(path)), content);
    }
} catch (const std::system_error& error) {
    throw unwritable(path, error);
}

void write_or_empty_file(const fs::path& path, std::string_view content) try {
    write_file(path, content);
} catch (const MachineError&) {
    std::error_code ignored;
    if (!fs::is_other(path, ignored)) std::ofstream(path, std::ios::binary).close();
    throw;
}

void check_writable(const fs::path& path) try {
    if (fs::is_directory(path)) throw std::system_error(std::make_error_code(std::errc::is_a_directory));
    const fs::path draft = new_draft_beside(fs::absolute(path));
    write_in_place(draft, "");
    fs::remove(draft);
} catch (const std::system_error& error) {
    throw unwritable(path, error);
}

}  // namespace stillclick
