#include "evidence/report/annotations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "evidence/report/verdict.hpp"

namespace stillclick {
namespace {

std::string percent_escaped(std::string_view text, std::string_view signs) {
    std::string escaped;
    for (const char sign : text) {
        const bool is_special = sign == '%' || (sign >= 0 && sign < ' ') || signs.find(sign) != std::string_view::npos;
        escaped += is_special ? fmt::format("%{:02X}", static_cast<int>(sign)) : std::string(1, sign);
    }
    return escaped;
}

/// A mistake in a script begins `file:line:`.
int line_named_by(const RunResult& run) {
    const std::string start = run.script + ":";
    return run.message.starts_with(start) ? std::max(1, std::atoi(&run.message[start.size()])) : 1;
}

std::string annotation(const RunResult& run, const std::filesystem::path& workspace) {
    const RunResult& attempt = is_flaky(run) ? run.earlier.back() : run;
    const StepResult* step = failed_step(attempt);
    const std::filesystem::path file = step != nullptr ? file_of(*step, run.script) : run.script;
    std::error_code ignored;
    const std::string title = fmt::format("{} {}", verdict_of(run), title_of(run));
    return fmt::format("::{} file={},line={},title={}::{}\n", is_flaky(run) ? "warning" : "error",
                       percent_escaped(proximate(file, workspace, ignored).generic_string(), ":,"),
                       step != nullptr ? step->line : line_named_by(attempt), percent_escaped(title, ":,"),
                       percent_escaped(attempt.message, ""));
}

}  // namespace

std::string github_annotations(const std::vector<RunResult>& runs, const std::filesystem::path& workspace) {
    std::string lines;
    for (const RunResult& run : runs) {
        if (is_flaky(run) || (run.status != Status::passed && run.status != Status::skipped)) {
            lines += annotation(run, workspace);
        }
    }
    return lines;
}

}  // namespace stillclick
