#pragma once

#include <string>
#include <vector>

#include "schema/result.hpp"

namespace stillclick {

/// The status of several runs together: the first of interrupted, error and failed that any of them has, or else
/// passed. They were interrupted, too, if one was never started.
Status overall_status(const std::vector<RunResult>& runs);

/// The document that `--json` writes.
std::string json_report(const std::vector<RunResult>& runs);

}  // namespace stillclick
