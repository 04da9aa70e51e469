#include "report/console.hpp"

#include <fmt/format.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "schema/log.hpp"
#include "schema/text.hpp"

namespace stillclick {
namespace {

/// The terminal's codes for them.
enum class Tint { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

constexpr std::string_view erase_line = "\r\033[K";

Console::Style style_of_standard_output() {
    const bool terminal = spdlog::sinks::ansicolor_stdout_sink_mt().should_color();
    const char* no_colour = std::getenv("NO_COLOR");
    return {.colour = terminal && (no_colour == nullptr || *no_colour == '\0'), .live = terminal && !log::verbose()};
}

std::string tinted(const Console::Style& style, Tint tint, std::string_view text) {
    return style.colour ? fmt::format("\033[{}m{}\033[0m", static_cast<int>(tint), text) : std::string(text);
}

/// Text from a screen or an app must not steer the terminal.
std::string printable(std::string_view text) {
    std::u32string shown;
    for (const char32_t character : to_utf32(text)) {
        if (character == U'\n') {
            shown += U"\\n";
        } else if (character < 0x20 || (character >= 0x7f && character < 0xa0)) {
            shown += to_utf32(fmt::format("\\x{:02x}", static_cast<unsigned>(character)));
        } else {
            shown += character;
        }
    }
    return to_utf8(shown);
}

std::vector<std::string> printable_lines(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        const size_t length = std::min(text.find('\n'), text.size());
        const std::string_view line = text.substr(0, length);
        lines.push_back(printable(line.ends_with('\r') ? line.substr(0, length - 1) : line));
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return lines;
}

std::string elapsed(Duration duration) {
    const double ms = milliseconds(duration);
    return ms >= 1000 ? fmt::format("{:.1f} s", ms / 1000) : fmt::format("{:.{}f} ms", ms, ms < 10 ? 1 : 0);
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

std::string step_line(std::string_view sign, const StepResult& step) {
    return fmt::format("  {} {:>3}  {}", sign, step.line, printable(step.description));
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
    std::string text =
        field(style, "step", {printable(fmt::format("{}:{}: {}", run.script, step.line, step.description))});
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
    std::string line =
        fmt::format("{} {}", tinted(style, mark_of(run.status).tint, name_of(run.status)), printable(run.script));
    if (run.reason) line += fmt::format(": {}", name_of(*run.reason));
    if (run.steps.empty()) return line + "\n";
    std::string figures = fmt::format("{} step{}", run.steps.size(), run.steps.size() == 1 ? "" : "s");
    if (const auto count = std::ranges::count_if(run.steps, &StepResult::reobserved)) {
        figures += fmt::format(", {} re-observed", count);
    }
    return fmt::format("{}  {}\n", line, tinted(style, Tint::dim, fmt::format("{}, {}", figures, elapsed(run.took))));
}

}  // namespace

Console::Console() : Console(std::cout, style_of_standard_output()) {}

void Console::run_began(const RunResult& run) {
    std::string line = tinted(style_, Tint::bold, printable(run.script));
    if (!run.name.empty()) line += "  " + printable(run.name);
    if (run.version) line += "  " + tinted(style_, Tint::dim, fmt::format("version {}", *run.version));
    show(line + "\n");
}

void Console::step_began(const StepResult& step) {
    // Wrapping is off for this line, since only one row can be erased.
    if (style_.live) show(fmt::format("\033[?7l{}\033[?7h", step_line("…", step)));
}

void Console::about_to_act(const StepResult& /*step*/, const Screenshot& /*before*/) {}

void Console::step_ended(const StepResult& step, const Screenshot& /*before*/, const Screenshot& /*after*/) {
    const auto [sign, tint] = mark_of(step.status);
    std::string line =
        step_line(tinted(style_, tint, sign), step) + "  " + tinted(style_, Tint::dim, elapsed(step.took));
    if (step.reobserved) line += "  " + tinted(style_, Tint::yellow, "re-observed");
    if (step.status == Status::skipped) line += "  " + tinted(style_, tint, name_of(step.status));
    show(line + "\n");
}

void Console::run_ended(const RunResult& run) {
    std::string text = verdict_line(style_, run);
    const auto failed =
        std::ranges::find_if(run.steps, [](const StepResult& step) { return step.failure.has_value(); });
    if (run.status == Status::failed && failed != run.steps.end()) {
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
    for (const Status status : {Status::passed, Status::failed, Status::error, Status::interrupted, Status::skipped}) {
        if (const auto count = std::ranges::count(runs, status, &RunResult::status)) {
            totals.push_back(tinted(style_, mark_of(status).tint, fmt::format("{} {}", count, name_of(status))));
        }
    }
    std::string text = fmt::format("\n{} scripts: {}\n", runs.size(), fmt::join(totals, ", "));
    for (const RunResult& run : runs) {
        if (run.status != Status::passed) text += "  " + verdict_line(style_, run);
    }
    show(text);
}

void Console::show(std::string_view text) {
    if (style_.live) out_ << erase_line;
    out_ << text << std::flush;
}

}  // namespace stillclick
