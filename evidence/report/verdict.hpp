#pragma once

#include "schema/result.hpp"

/// What the console, JSON, JUnit and annotations all say of a run.
namespace stillclick {

/// Tells it from every other run of a suite: `flow.yaml (row 2, repeat 3)`.
std::string title_of(const RunResult& run);

/// Its title, name and tags on one line, as `--list` shows it and `--grep` searches it.
std::string listed(const RunResult& run);

/// Whether it passed only when it was tried again.
inline bool is_flaky(const RunResult& run) { return run.status == Status::passed && !run.earlier.empty(); }

/// The name of its status, or `flaky`.
std::string_view verdict_of(const RunResult& run);

/// The step that made it fail, the innermost of nested ones; or null.
const StepResult* failed_step(const RunResult& run);

}  // namespace stillclick
