#pragma once

#include <filesystem>
#include <set>

#include "base/files.hpp"
#include "schema/pictures.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// `.yaml` or `.yml`, in any case.
bool has_script_ending(const std::filesystem::path& path);

/// Whether a name stays within the folder that it is looked for in: it is relative, and has no `..`.
bool stays_inside(const std::filesystem::path& name);

/// `flow.pictures` for `flow.yaml`.
std::filesystem::path pictures_folder(const std::filesystem::path& script);

/// The files of a script on disk: in its pictures_folder(), or else beside it.
class FolderPictures : public Pictures {
public:
    explicit FolderPictures(std::filesystem::path script) : script_(std::move(script)) {}
    std::optional<std::string> read(const std::string& file) const override;
    /// Where the file is or, if it is nowhere, where it belongs. Throws UsageError unless it stays_inside().
    std::filesystem::path path_of(const std::string& file) const;

private:
    std::filesystem::path script_;
};

/// Files that are held in memory.
class MemoryPictures : public Pictures {
public:
    explicit MemoryPictures(Files files = {}) : files_(std::move(files)) {}
    std::optional<std::string> read(const std::string& file) const override;

private:
    Files files_;
};

inline std::string screenshot_file(const std::string& name) { return name + ".png"; }
inline std::string notes_file(const std::string& name) { return name + ".json"; }

/// The name of each file that the script needs, whether or not it exists: images, baselines, screenshots, their notes
/// where they have any, and the pictures that those notes name.
std::set<std::string> needed_files(const Script& script, const Pictures& pictures);

/// The contents of those of the needed_files() that exist.
Files gather_files(const Script& script, const Pictures& pictures);

}  // namespace stillclick
