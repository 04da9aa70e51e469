#include "player/flow/wary_journal.hpp"

#include <algorithm>
#include "perception/redaction/redactor.hpp"
#include "schema/walk.hpp"

namespace stillclick {

WaryJournal::WaryJournal(const Script& script, Journal& next) : next_(next) {
    if (script.secrets.empty()) return;
    const auto add_reads = [&](const std::string& file, const Script& part) {
        walk(part, {.step = [&](const Step& step) {
                 const auto* read = std::get_if<Read>(&step.action);
                 if (read != nullptr && std::ranges::count(script.secrets, read->into) > 0)
                     reads_.emplace(file, step.line);
             }});
    };
    add_reads("", script);
    for (const auto& [path, flow] : script.flows)
        add_reads(path, {.interruptions = flow.interruptions, .steps = flow.steps});
}

void WaryJournal::about_to_act(const StepResult& step, const Screenshot& before) {
    if (!awaits_a_secret()) return next_.about_to_act(step, before);
    next_.about_to_act(step, without_text(before));
}

void WaryJournal::step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) {
    if (step.status == Status::passed) reads_.erase({step.file, step.line});
    if (!awaits_a_secret()) return next_.step_ended(step, before, after);
    StepResult without_difference = step;
    without_difference.difference = Image();
    next_.step_ended(without_difference, without_text(before), without_text(after));
}

}  // namespace stillclick
