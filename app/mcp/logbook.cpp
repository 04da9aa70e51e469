#include "app/mcp/logbook.hpp"

#include <utility>

namespace stillclick {

Logbook::Logbook(Library& library, const Version& version, Redactor& redactor)
    : library_(library), redactor_(redactor), journal_(library.store().begin_run(version)) {}

StepResult Logbook::cleaned(StepResult step) const {
    const bool types = step.action == "type" || step.action == "fill";
    step.description = holding_ && types ? step.action : redactor_.text(step.description);
    redact(step, redactor_.secrets());
    return step;
}

void Logbook::step_began(const StepResult& step) { journal_->step_began(cleaned(step)); }

void Logbook::about_to_act(const StepResult& step, const Screenshot& before) {
    journal_->about_to_act(cleaned(step), redactor_.applied(before));
}

void Logbook::step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) {
    if (holding_) {
        held_ = {step, before, after};
        return;
    }
    journal_->step_ended(steps_.emplace_back(cleaned(step)), redactor_.applied(before), redactor_.applied(after));
}

void Logbook::release(const std::optional<Screenshot>& after) {
    holding_ = false;
    if (const auto ended = std::exchange(held_, std::nullopt)) {
        step_ended(ended->step, ended->before, after.value_or(ended->after));
    }
}

int64_t Logbook::end(RunResult result) {
    result.message = redactor_.reading(result.message);
    result.app_output = redactor_.text(result.app_output);
    return library_.end_run(*journal_, result).run;
}

}  // namespace stillclick
