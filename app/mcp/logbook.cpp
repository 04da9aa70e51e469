#include "app/mcp/logbook.hpp"

#include <utility>

namespace stillclick {

Logbook::Logbook(Library& library, const Version& version, const Veil& veil)
    : library_(library), veil_(veil), journal_(library.store().begin_run(version)) {}

StepResult Logbook::cleaned(StepResult step) const {
    const auto clean = [&](std::string& text) { text = veil_.scrubbed_reading(text); };
    const bool types = step.action == "type" || step.action == "fill";
    step.description = holding_ && types ? step.action : veil_.scrubbed(step.description);
    for (LogLine& line : step.log) clean(line.text);
    for (GuardResult& guard : step.guards) clean(guard.seen);
    if (!step.failure) return step;
    clean(step.failure->seen);
    for (NearMiss& miss : step.failure->misses) clean(miss.what);
    return step;
}

void Logbook::step_began(const StepResult& step) { journal_->step_began(cleaned(step)); }

void Logbook::about_to_act(const StepResult& step, const Screenshot& before) {
    journal_->about_to_act(cleaned(step), veil_.applied(before));
}

void Logbook::step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) {
    if (holding_) {
        held_ = {step, before, after};
        return;
    }
    journal_->step_ended(steps_.emplace_back(cleaned(step)), veil_.applied(before), veil_.applied(after));
}

void Logbook::release(const std::optional<Screenshot>& after) {
    holding_ = false;
    if (const auto ended = std::exchange(held_, std::nullopt)) {
        step_ended(ended->step, ended->before, after.value_or(ended->after));
    }
}

int64_t Logbook::end(RunResult result) {
    result.message = veil_.scrubbed_reading(result.message);
    result.app_output = veil_.scrubbed(result.app_output);
    return library_.end_run(*journal_, result).run;
}

}  // namespace stillclick
