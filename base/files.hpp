#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/limits.hpp"

namespace stillclick {

/// Nothing if there is no such file. Throws UsageError for one that cannot be read or is past the limit.
std::optional<std::string> read_file(const std::filesystem::path& path, size_t limit = limits::file_bytes);

/// Makes the folders that lead to it. A reader finds the old content or the new, never a part, even after
/// a power cut. Throws MachineError.
void write_file(const std::filesystem::path& path, std::string_view content);

/// For a file that must not outlive what it tells of: if it cannot be written, as on a full disk, it is left empty.
void write_or_empty_file(const std::filesystem::path& path, std::string_view content);

/// Throws as write_file() would, but leaves the file as it is.
void check_writable(const std::filesystem::path& path);

}  // namespace stillclick
