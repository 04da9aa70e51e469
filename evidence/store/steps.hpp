#pragma once

#include "evidence/store/database.hpp"
#include "schema/result.hpp"

namespace stillclick {

enum class Phase { began, acting, ended };

/// A step as far as it has come.
struct StepState {
    int64_t run = 0;
    int64_t number = 0;
    Phase phase = Phase::began;
};

/// The columns of `steps` that say what was done, without the evidence.
inline constexpr std::string_view summary_columns =
    "run, number, line, action, description, status, reason, sent, reobserved, micros, x, y";

int64_t whole_microseconds(Duration duration);

/// Writes what would be true of the step if the process died now.
void save_summary(Database& database, const StepState& state, const StepResult& step);
/// Takes a value for each of the summary_columns.
void save_summary(Database& database, std::span<const SqlValue> values);

/// Makes the step final by giving it its digest.
void seal_step(Database& database, int64_t run, int64_t number);

}  // namespace stillclick
