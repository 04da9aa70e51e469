#pragma once

#include "app/mcp/options.hpp"
#include "app/runner/ending.hpp"
#include "app/runner/library.hpp"

namespace stillclick {

/// Serves an agent on standard input and output, until the input closes or a stop is requested. `version` is this
/// program's.
Ending serve_agent(const AgentOptions& options, Library& library, const std::string& version);

}  // namespace stillclick
