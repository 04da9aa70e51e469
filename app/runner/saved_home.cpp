#include "app/runner/saved_home.hpp"

#include <fmt/core.h>

#include <random>

#include "base/errors.hpp"
#include "schema/files.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

/// Marks a folder that may be replaced.
constexpr std::string_view home_mark = ".stillclick-home";

fs::path whole_path(const fs::path& path) {
    const fs::path whole = fs::weakly_canonical(fs::absolute(path));
    return whole.has_filename() ? whole : whole.parent_path();
}

bool lies_within(const fs::path& path, const fs::path& folder) {
    return stays_inside(whole_path(path).lexically_relative(whole_path(folder)));
}

/// A link that leads nowhere is the lock of an app that has ended, and would keep the next from starting.
void copy_link(const fs::path& link, const fs::path& root, const fs::path& copy) {
    std::error_code nowhere;
    const fs::path target = fs::canonical(link, nowhere);
    if (nowhere) return;
    fs::remove_all(copy);
    fs::create_symlink(lies_within(target, root) ? target.lexically_relative(link.parent_path()) : target, copy);
}

/// Sockets and pipes are left out.
void copy_privately(const fs::path& from, const fs::path& to) {
    const fs::path root = whole_path(from);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
        const fs::path copy = to / entry.path().lexically_relative(root);
        if (entry.is_symlink()) {
            copy_link(entry, root, copy);
        } else if (entry.is_directory()) {
            fs::create_directory(copy);
            fs::permissions(copy, fs::perms::owner_all);
        } else if (entry.is_regular_file()) {
            fs::copy_file(entry, copy, fs::copy_options::overwrite_existing);
            fs::permissions(copy, entry.status().permissions() & fs::perms::owner_all);
        }
    }
}

}  // namespace

void restore_home(const fs::path& saved, const fs::path& home) try {
    if (!fs::is_directory(saved)) {
        throw UsageError(fmt::format("there is no saved HOME {0}; make it with --save-home {0}", saved.string()));
    }
    if (lies_within(home, saved)) throw UsageError(saved.string() + " holds the sandbox, so it cannot be its HOME");
    copy_privately(saved, home);
    if (fs::remove(home / home_mark)) fs::remove(home / ".gitignore");
} catch (const fs::filesystem_error& error) {
    throw UsageError(fmt::format("cannot start from {}: {}", error.path1().string(), error.code().message()));
}

void check_home_destination(const fs::path& saved, const std::vector<fs::path>& published) {
    if (saved.empty()) throw UsageError("--save-home needs a folder");
    if (fs::exists(saved) && !fs::exists(saved / home_mark) && !(fs::is_directory(saved) && fs::is_empty(saved))) {
        throw UsageError(fmt::format("--save-home would replace {}, which is no saved HOME", saved.string()));
    }
    for (const fs::path& folder : published) {
        if (!lies_within(saved, folder) && !lies_within(folder, saved)) continue;
        throw UsageError(fmt::format("a saved HOME holds logins, so keep it apart from {}", folder.string()));
    }
}

void save_home(const fs::path& home, const fs::path& saved) {
    check_home_destination(saved);
    const fs::path place = whole_path(saved);
    const fs::path work = place.parent_path() / fmt::format(".stillclick-{:08x}.tmp", std::random_device()());
    std::error_code ignored;
    try {
        for (const fs::path& folder : {work, work / "new"}) {
            fs::create_directories(folder);
            fs::permissions(folder, fs::perms::owner_all);
        }
        copy_privately(home, work / "new");
        for (const auto& [name, content] : {std::pair{std::string_view(".gitignore"), "*\n"}, {home_mark, ""}}) {
            fs::remove(work / "new" / name);
            write_file(work / "new" / name, content);
            fs::permissions(work / "new" / name, fs::perms::owner_read | fs::perms::owner_write);
        }
        if (fs::exists(place)) fs::rename(place, work / "old");
        fs::rename(work / "new", place);
    } catch (const std::exception& error) {
        fs::rename(work / "old", place, ignored);
        fs::remove_all(work, ignored);
        throw MachineError(fmt::format("cannot save the HOME as {}: {}", saved.string(), error.what()));
    }
    fs::remove_all(work, ignored);
}

}  // namespace stillclick
