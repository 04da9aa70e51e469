#include "platform/posix/private_folder.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <fstream>
#include <random>

#include "base/errors.hpp"
#include "base/sync.hpp"
#include "platform/environment.hpp"

namespace stillclick::posix {
namespace {

namespace fs = std::filesystem;

/// A socket's path has at most 107 bytes, of which this folder's name and Chromium's socket in it take 67.
constexpr size_t longest_parent = 40;

fs::path temporary_folder() {
    const std::string variable = value_of(current_environment(), "TMPDIR");
    return fs::absolute(variable.empty() ? "/tmp" : variable).lexically_normal();
}

/// The name is always as long, and digits are all as wide, so a window that shows the path keeps its layout.
fs::path free_name_in(const fs::path& parent) {
    std::random_device random;
    std::error_code ignored;
    for (;;) {
        fs::path path = parent / fmt::format("stillclick-{:06}", random() % 1'000'000);
        if (!fs::exists(fs::symlink_status(path, ignored))) return path;
    }
}

void remove_folder(const fs::path& folder) {
    std::error_code error;
    fs::remove_all(folder, error);
    if (!error) return;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (fs::is_directory(entry.symlink_status())) fs::permissions(entry, fs::perms::owner_all, error);
    }
    fs::remove_all(folder, error);
}

void clear_away(Orders& orders) {
    const fs::path folder = orders.text();
    const fs::path documents = orders.text();
    const Shared<std::atomic<bool>> is_anothers(orders.descriptor());
    LastWill::await_ending(orders);
    if (*is_anothers) return;
    if (!documents.empty() && fs::exists(folder / "home")) move_documents(folder / "home", documents);
    remove_folder(folder);
}

fs::path unused_name(const fs::path& wanted) {
    fs::path name = wanted;
    for (int count = 2; fs::exists(fs::symlink_status(name)); ++count) {
        name.replace_filename(fmt::format("{}-{}{}", wanted.stem().string(), count, wanted.extension().string()));
    }
    return name;
}

}  // namespace

PrivateFolder::PrivateFolder(const fs::path& documents) {
    const bool is_too_long = temporary_folder().string().size() > longest_parent;
    const fs::path parent = is_too_long ? "/tmp" : temporary_folder();
    for (;;) {
        // The removal is arranged first, so that there is no moment at which a kill leaves the folder behind.
        path_ = free_name_in(parent);
        removal_.emplace(
            clear_away, Orders().add(path_.string()).add(documents.string()).add_descriptor(is_anothers_.descriptor()));
        if (mkdir(path_.c_str(), S_IRWXU) == 0) return;
        *is_anothers_ = true;
        if (errno != EEXIST) {
            fail(fmt::format(
                "make a folder in {}{}", parent.string(),
                is_too_long ? fmt::format(", which stands in for a TMPDIR of over {} bytes", longest_parent) : ""));
        }
        removal_.reset();
        *is_anothers_ = false;
    }
}

fs::path PrivateFolder::write(const fs::path& name, std::string_view content) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    std::ofstream stream(file, std::ios::binary);
    if (!(stream << content << std::flush)) fail(fmt::format("write {}", file.string()));
    return file;
}

bool move_documents(const fs::path& home, const fs::path& destination) {
    std::vector<fs::path> documents;
    for (fs::recursive_directory_iterator entry(home), end; entry != end; ++entry) {
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (fs::is_regular_file(entry->symlink_status())) {
            documents.push_back(entry->path());
        }
    }
    for (const fs::path& document : documents) {
        const fs::path target = unused_name(destination / document.lexically_relative(home));
        try {
            fs::create_directories(target.parent_path());
            // The two may be on different file systems.
            fs::copy_file(document, target);
            sync_file(target);
        } catch (const std::system_error& error) {
            std::error_code ignored;
            fs::remove(target, ignored);
            throw MachineError(fmt::format("cannot write {}: {}; the files that were saved in the sandbox stay in {}",
                                           target.string(), error.code().message(), home.string()));
        }
        sync_folder(target.parent_path());
        fs::remove(document);
    }
    return !documents.empty();
}

}  // namespace stillclick::posix
