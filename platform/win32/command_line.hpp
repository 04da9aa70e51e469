#pragma once

#include <filesystem>
#include <vector>

#include "platform/environment.hpp"

namespace stillclick::win32 {

/// The one line that the C runtime and CommandLineToArgvW split into these words again.
std::wstring command_line(const std::vector<std::string>& command);

/// As CreateProcessW takes it.
std::wstring environment_block(const Environment& environment);

/// The file that the command's first word names: by a path from the folder, or on the environment's PATH. `.exe` may
/// be left out. Throws UsageError if there is none, or if it is a batch file.
std::filesystem::path program_file(const std::vector<std::string>& command, const Environment& environment,
                                   const std::filesystem::path& folder);

}  // namespace stillclick::win32
