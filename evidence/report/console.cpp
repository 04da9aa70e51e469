#include "evidence/report/console.hpp"

#include <fmt/format.h>
#include <spdlog/details/os.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "base/log.hpp"
#include "evidence/report/verdict.hpp"
#include "evidence/report/words.hpp"

namespace stillclick {
namespace {

/// The terminal's codes for them.
enum class Tint { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

constexpr std::string_view erase_line = "\r\033[K";

Console::Style style_of_standard_output() {
    const bool terminal = spdlog::details::os::in_terminal(stdout) && spdlog::details::os::is_color_terminal();
    const char* no_colour = std::getenv("NO_COLOR");
    return {.colour = terminal && (no_colour == nullptr || *no_colour == '\0'), .live = terminal && !log::verbose()};
}

std::string tinted(const Console::Style& style, Tint tint, std::string_view text) {
    return style.colour ? fmt::format("\033[{}m{}\033[0m", static_cast<int>(tint), text) : std::string(text);
}

struct Mark {
    std::string_view sign;
    Tint tint;
};

Mark mark_of(Status status) {
    if (status == Status::passed) return {"✓", Tint::green};
    if (status == Status::skipped) return {"-", Tint::yellow};
    if (status == Status::interrupted) return {"!", Tint::yellow};
    return {"✗", Tint::red};
}

Tint tint_of(const RunResult& run) { return is_flaky(run) ? Tint::yellow : mark_of(run.status).tint; }

std::string step_line(std::string_view sign, const StepResult& step) {
    return fmt::format("  {} {:>3}  {}", sign, step.line,
                       printable(step.file.empty() ? step.description : step.file + ": " + step.description));
}

/// A label with its lines, each under the first.
std::string field(const Console::Style& style, std::string_view label, const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) {
        text += fmt::format("  {} {}\n", tinted(style, Tint::dim, fmt::format("{:<9}", label)), line);
        label = "";
    }
    return text;
}

std::string failure_fields(const Console::Style& style, const RunResult& run, const StepResult& step) {
    const Failure& failure = *step.failure;
    std::vector<std::string> misses;
    misses.reserve(failure.misses.size());
    for (const auto& [what, box, why] : failure.misses) {
        misses.push_back(printable(fmt::format("{} at ({}, {}): {}", what, box.x, box.y, why)));
    }
    std::string text = field(
        style, "step", {printable(fmt::format("{}:{}: {}", file_of(step, run.script), step.line, step.description))});
    if (failure.guard) text += field(style, "guard", {std::string(name_of(*failure.guard))});
    text += field(style, "expected", printable_lines(failure.expected));
    text += field(style, "seen", printable_lines(failure.seen));
    text += field(style, "input", {step.sent ? "was sent" : "none was sent"});
    return text + field(style, "nearest", misses);
}

std::vector<std::string> last_output(const RunResult& run) {
    constexpr ptrdiff_t shown = 10;
    const std::vector<std::string> lines = printable_lines(run.app_output);
    return {lines.end() - std::min(shown, std::ssize(lines)), lines.end()};
}

std::string verdict_line(const Console::Style& style, const RunResult& run) {
    std::string line = fmt::format("{} {}", tinted(style, tint_of(run), verdict_of(run)), printable(title_of(run)));
    if (run.reason) line += fmt::format(": {}", name_of(*run.reason));
    if (run.steps.empty()) return line + "\n";
    std::string figures = counted(run.steps.size(), "step");
    if (const auto count = std::ranges::count_if(run.steps, &StepResult::reobserved)) {
        figures += fmt::format(", {} re-observed", count);
    }
    return fmt::format("{}  {}\n", line, tinted(style, Tint::dim, fmt::format("{}, {}", figures, elapsed(run.took))));
}

}  // namespace

Console::Console() : Console(std::cout, style_of_standard_output()) {}

void Console::run_began(const RunResult& run) {
    std::string line = tinted(style_, Tint::bold, printable(title_of(run)));
    if (!run.name.empty()) line += "  " + printable(run.name);
    if (run.version) line += "  " + tinted(style_, Tint::dim, fmt::format("version {}", *run.version));
    if (!run.earlier.empty()) line += "  " + tinted(style_, Tint::yellow, fmt::format("retry {}", run.earlier.size()));
    show(line + "\n");
}

void Console::step_began(const StepResult& step) {
    open_steps_.push_back(step_line("…", step));
    show("");
}

void Console::about_to_act(const StepResult& /*step*/, const Screenshot& /*before*/) {}

void Console::step_ended(const StepResult& step, const Screenshot& /*before*/, const Screenshot& /*after*/) {
    const auto [sign, tint] = mark_of(step.status);
    if (!open_steps_.empty()) open_steps_.pop_back();
    std::string line = std::string(2 * open_steps_.size(), ' ') + step_line(tinted(style_, tint, sign), step) + "  " +
                       tinted(style_, Tint::dim, elapsed(step.took));
    if (step.reobserved) line += "  " + tinted(style_, Tint::yellow, "re-observed");
    if (step.status == Status::skipped) line += "  " + tinted(style_, tint, name_of(step.status));
    show(line + "\n");
}

void Console::run_ended(const RunResult& run) {
    std::string text = verdict_line(style_, run);
    open_steps_.clear();
    if (const StepResult* failed = failed_step(run)) {
        text += failure_fields(style_, run, *failed);
    } else {
        for (const std::string& line : printable_lines(run.message)) text += "  " + line + "\n";
    }
    if (run.status == Status::error || run.reason == Reason::app_exited || run.reason == Reason::app_unresponsive) {
        text += field(style_, "app said", last_output(run));
    }
    show(text);
}

void Console::summary(const std::vector<RunResult>& runs) {
    if (runs.size() < 2) return;
    std::vector<std::string> totals;
    for (const std::string_view verdict : {"passed", "flaky", "failed", "error", "interrupted", "skipped"}) {
        const auto first = std::ranges::find(runs, verdict, verdict_of);
        if (first == runs.end()) continue;
        const auto count = std::ranges::count(runs, verdict, verdict_of);
        totals.push_back(tinted(style_, tint_of(*first), fmt::format("{} {}", count, verdict)));
    }
    std::string text = fmt::format("\n{} tests: {}\n", runs.size(), fmt::join(totals, ", "));
    for (const RunResult& run : runs) {
        if (verdict_of(run) != "passed" && run.status != Status::skipped) text += "  " + verdict_line(style_, run);
    }
    show(text);
}

void Console::set_progress(std::string_view line) {
    progress_ = printable(line);
    show("");
}

void Console::show(std::string_view text) {
    if (style_.live) out_ << erase_line;
    out_ << text;
    const std::string status = progress_ + (open_steps_.empty() ? "" : open_steps_.back());
    // Wrapping is off for this line, since only one row can be erased.
    if (style_.live && !status.empty()) out_ << "\033[?7l" << status << "\033[?7h";
    out_.flush();
}

}  // namespace stillclick
