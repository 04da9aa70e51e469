#pragma once

#include <filesystem>

namespace stillclick {

/// Returns once the file's content is on the disk. Throws std::system_error.
void sync_file(const std::filesystem::path& path);

/// The same for the names in a folder, as far as its file system can do that.
void sync_folder(const std::filesystem::path& path);

}  // namespace stillclick
