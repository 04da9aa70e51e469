#pragma once

#include <filesystem>

#include "schema/result.hpp"

namespace stillclick {

/// The lines that make GitHub Actions mark each failed or flaky step in its file. `workspace` is the checkout.
std::string github_annotations(const std::vector<RunResult>& runs, const std::filesystem::path& workspace);

}  // namespace stillclick
