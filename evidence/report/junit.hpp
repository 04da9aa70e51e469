#pragma once

#include "schema/result.hpp"

namespace stillclick {

/// The document that `--junit` writes, as Jenkins and GitLab read it.
std::string junit_report(const std::vector<RunResult>& runs);

}  // namespace stillclick
