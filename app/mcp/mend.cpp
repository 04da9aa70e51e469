#include "app/mcp/mend.hpp"

#include "app/mcp/refusal.hpp"
#include "app/runner/update.hpp"

namespace stillclick {

Mend::Mend(Source source, const RunResult& result) : source_(std::move(source)), failed_(source_.script.steps.size()) {
    if (result.status == Status::passed) return;
    failed_ = 0;
    break_ = Break::before_input;
    if (result.steps.empty()) return;
    const StepResult& last = result.steps.back();
    const std::vector<Step>& steps = source_.script.steps;
    const auto is_it = [&](const Step& step) {
        return last.file.empty() && step.line == last.line && !is_group(step.action);
    };
    const bool is_outermost = std::ranges::count_if(steps, is_it) == 1;
    failed_ = std::ranges::find_if(steps, is_it) - steps.begin();
    break_ = !is_outermost ? Break::within_group : last.sent ? Break::after_input : Break::before_input;
}

std::vector<std::string> Mend::rest() const {
    std::vector<std::string> lines;
    const std::vector<Step>& steps = source_.script.steps;
    for (size_t index = failed_ + 1; index < steps.size(); ++index) lines.push_back(describe(steps[index].action));
    return lines;
}

std::string Mend::advice() const {
    if (break_ == Break::within_group) return "it failed within a sub-flow or a repeat, which only a person can mend";
    return std::string(break_ == Break::after_input
                           ? "the step's input was sent, so the step stays, without its `then`: add a check with expect"
                           : "the app is open at that step: do with act or expect what should replace it") +
           ". Then call save_script, with keep_rest to keep the steps that follow it";
}

std::string Mend::text_with(const std::vector<Step>& steps, bool keep_rest) const {
    if (break_ == Break::within_group) throw Refusal("cannot_mend", advice());
    if (break_ != Break::none && steps.empty()) throw Refusal("nothing_to_save", advice());
    const bool stays = break_ == Break::after_input;
    const std::string text =
        stays ? amended(source_.text, {{.step = failed_, .then = std::vector<Check>{}}}, source_.given) : source_.text;
    const size_t all = source_.script.steps.size();
    const size_t first = failed_ + (stays ? 1 : 0);
    const size_t end = keep_rest ? std::min(all, failed_ + 1) : all;
    return with_steps_replaced(text, first, end - first, steps, source_.given);
}

Files Mend::files_with(const Files& fresh) const {
    Files files = changed_files(source_.files, fresh);
    files.insert(source_.files.begin(), source_.files.end());
    return files;
}

}  // namespace stillclick
