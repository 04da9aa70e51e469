#pragma once

#include "evidence/store/history.hpp"

namespace stillclick {

/// Prints how one script has fared, with its versions and latest runs, or all scripts if `script` is empty.
void print_log(History& history, const std::string& script, size_t most_runs, bool as_json);

/// Prints a run, step by step.
void print_run(const WholeRun& run, bool as_json);

}  // namespace stillclick
