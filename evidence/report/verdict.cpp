#include "evidence/report/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stillclick {

std::string title_of(const RunResult& run) {
    std::vector<std::string> parts;
    if (run.row > 0) parts.push_back(fmt::format("row {}", run.row));
    if (run.repeat > 0) parts.push_back(fmt::format("repeat {}", run.repeat));
    return parts.empty() ? run.script : fmt::format("{} ({})", run.script, fmt::join(parts, ", "));
}

std::string listed(const RunResult& run) {
    std::string line = title_of(run);
    if (!run.name.empty()) line += "  " + run.name;
    for (const std::string& tag : run.tags) line += " @" + tag;
    return line;
}

std::string_view verdict_of(const RunResult& run) { return is_flaky(run) ? "flaky" : name_of(run.status); }

const StepResult* failed_step(const RunResult& run) {
    const auto found = std::ranges::find_if(
        run.steps, [](const StepResult& step) { return step.status == Status::failed && step.failure.has_value(); });
    return run.status == Status::failed && found != run.steps.end() ? &*found : nullptr;
}

}  // namespace stillclick
