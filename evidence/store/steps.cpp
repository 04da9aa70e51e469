#include "evidence/store/steps.hpp"

#include <fmt/core.h>

#include "evidence/store/chain.hpp"

namespace stillclick {

int64_t whole_microseconds(Duration duration) {
    return std::chrono::duration_cast<std::chrono::microseconds>(duration).count();
}

void save_summary(Database& database, const StepState& state, const StepResult& step) {
    const Status status = state.phase == Phase::ended ? step.status : Status::interrupted;
    SqlValue reason = step.failure ? name_of(step.failure->reason) : SqlValue();
    SqlValue sent = step.sent;
    if (state.phase == Phase::acting) {
        reason = name_of(Reason::outcome_unknown);
        if (!step.sent) sent = {};
    }
    const SqlValue x = step.point ? step.point->x : SqlValue();
    const SqlValue y = step.point ? step.point->y : SqlValue();
    save_summary(database, Database::Parameters{state.run, state.number, step.line, step.action, step.description,
                                                name_of(status), reason, sent, step.reobserved,
                                                whole_microseconds(step.took), x, y});
}

void save_summary(Database& database, std::span<const SqlValue> values) {
    static const std::string sql = fmt::format(
        "INSERT INTO steps ({}) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) ON CONFLICT DO UPDATE SET "
        "description = ?5, status = ?6, reason = ?7, sent = ?8, reobserved = ?9, micros = ?10, x = ?11, y = ?12",
        summary_columns);
    database.query(sql, values).next();
}

void seal_step(Database& database, int64_t run, int64_t number) {
    database.execute("UPDATE steps SET digest = ? WHERE run = ? AND number = ?",
                     {step_digest(database, run, number), run, number});
}

}  // namespace stillclick
