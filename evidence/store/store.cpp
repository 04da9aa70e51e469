#include "evidence/store/store.hpp"

#include <fmt/core.h>

#include <fstream>
#include <mutex>
#include <ranges>

#include "evidence/store/blobs.hpp"
#include "evidence/store/runs.hpp"
#include "evidence/store/tables.hpp"
#include "evidence/store/versions.hpp"
#include "schema/files.hpp"

namespace stillclick {

namespace fs = std::filesystem;

namespace {

bool is_default_folder(const fs::path& folder) { return folder.filename() == fs::path(default_store).parent_path(); }

/// A folder that was there before and has a name of its own is the user's, and is left as it is.
void prepare_folder(const fs::path& folder) {
    const bool made = create_directories(folder);
    if (made && is_default_folder(folder)) permissions(folder, fs::perms::owner_all);
    const fs::path ignore = folder / ".gitignore";
    if ((made || is_default_folder(folder)) && (!exists(ignore) || is_empty(ignore)))
        std::ofstream(ignore, std::ios::binary) << "*\n";
}

fs::path resolved(const fs::path& path) { return weakly_canonical(absolute(path)); }

}  // namespace

fs::path nearest_store(const fs::path& from) {
    std::error_code ignored;
    fs::path up;
    for (fs::path folder = resolved(from);; folder = folder.parent_path(), up /= "..") {
        if (!up.empty() && (fs::status(folder, ignored).permissions() & fs::perms::sticky_bit) != fs::perms::none)
            break;
        if (exists(folder / default_store, ignored) || exists(folder / ".git", ignored)) return up / default_store;
        if (folder == folder.parent_path()) break;
    }
    return default_store;
}

struct Store::Shared {
    Shared(const fs::path& file, Duration patience) : database(resolved(file), patience) {
        const fs::path folder = absolute(file).parent_path();
        root = resolved(is_default_folder(folder) ? folder.parent_path() : folder);
    }

    /// A path from the root outlasts a move of the project, and is the same in each checkout.
    std::string name_of_script(const fs::path& script) const {
        std::error_code error;
        fs::path path = weakly_canonical(absolute(script), error);
        if (error) path = absolute(script).lexically_normal();
        const fs::path relative = path.lexically_relative(root);
        return (relative.empty() || *relative.begin() == ".." ? path : relative).generic_string();
    }

    std::mutex mutex;
    Database database;
    fs::path root;
};

class Store::StoredPictures : public Pictures {
public:
    StoredPictures(std::shared_ptr<Shared> store, std::map<std::string, int64_t> blobs)
        : store_(std::move(store)), blobs_(std::move(blobs)) {}

    std::optional<std::string> read(const std::string& file) const override {
        const auto blob = blobs_.find(file);
        if (blob == blobs_.end()) return {};
        const std::lock_guard lock(store_->mutex);
        return load_blob(store_->database, blob->second);
    }

private:
    std::shared_ptr<Shared> store_;
    std::map<std::string, int64_t> blobs_;
};

Store::Store(const fs::path& file, Duration patience) {
    try {
        prepare_folder(absolute(file).parent_path());
        shared_ = std::make_shared<Shared>(file, patience);
        prepare_tables(shared_->database);
        shared_->database.script("PRAGMA synchronous = FULL");  // a version may be the only copy of a file
        if (!shared_->database.is_read_only()) recover_runs(shared_->database);
    } catch (const fs::filesystem_error& error) {
        throw MachineError(fmt::format("cannot use the store {}: {}; name another with --store", file.string(),
                                       error.code().message()));
    }
}

Version Store::add_version(const fs::path& script, std::string_view text, const Files& files) const {
    const auto names = std::views::keys(files);
    return add_version(script, text, {names.begin(), names.end()}, MemoryPictures(files));
}

Version Store::add_version(const fs::path& script, std::string_view text, const std::set<std::string>& names,
                           const Pictures& pictures) const {
    const std::lock_guard lock(shared_->mutex);
    return save_version(shared_->database, shared_->name_of_script(script), text, names, pictures);
}

bool Store::is_reference(std::string_view text) { return VersionReference::parse(text).has_value(); }

StoredScript Store::load(std::string_view reference) const {
    const auto parsed = VersionReference::parse(reference);
    if (!parsed) throw UsageError(fmt::format("{} names no version; write it like flow@3, or give a hash", reference));
    std::unique_lock lock(shared_->mutex);
    const Version version = find_version(shared_->database, *parsed, name_of(parsed->script));
    lock.unlock();
    return load(version);
}

StoredScript Store::load(const Version& version) const {
    const std::lock_guard lock(shared_->mutex);
    VersionIndex index = index_version(shared_->database, version);
    return {version, std::move(index.text), std::make_unique<StoredPictures>(shared_, std::move(index.blobs))};
}

std::string Store::name_of(const fs::path& script) const {
    return script.empty() ? "" : shared_->name_of_script(script);
}

fs::path Store::path_of(const Version& version) const { return shared_->root / version.script; }

std::string Store::advice() const {
    constexpr int64_t gigabyte = 1'000'000'000;
    const std::lock_guard lock(shared_->mutex);
    const int64_t bytes = shared_->database.bytes();
    if (bytes < gigabyte) return "";
    return fmt::format("The store has grown to {:.1f} GB. To free space: stillclick prune --older-than 30d",
                       static_cast<double>(bytes) / gigabyte);
}

std::unique_ptr<RunJournal> Store::begin_run(const Version& version) const {
    return start_run(shared_->database, version);
}

}  // namespace stillclick
