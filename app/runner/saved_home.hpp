#pragma once

#include <filesystem>
#include <vector>

namespace stillclick {

/// Copies a saved HOME, or any other folder, into a fresh one. Throws UsageError if there is none.
void restore_home(const std::filesystem::path& saved, const std::filesystem::path& home);

/// Throws UsageError if saving a HOME here would replace something else, or put it among what is handed around: within
/// one of the `published` folders.
void check_home_destination(const std::filesystem::path& saved,
                            const std::vector<std::filesystem::path>& published = {});

/// Saves a copy that only its owner can read and that git ignores, in place of an earlier one.
void save_home(const std::filesystem::path& home, const std::filesystem::path& saved);

}  // namespace stillclick
