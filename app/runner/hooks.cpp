#include "app/runner/hooks.hpp"

#include <fmt/format.h>

#include "app/runner/ending.hpp"

namespace stillclick {
namespace {

std::string_view last_lines(std::string_view text) {
    constexpr size_t most = 2000;
    text = text.substr(0, text.find_last_not_of("\r\n") + 1);
    if (text.size() <= most) return text;
    text.remove_prefix(text.size() - most);
    return text.substr(text.find('\n') + 1);
}

}  // namespace

Hooks::Hooks(const Script& script, const Launch& launch, Values values)
    : script_(script), launch_(launch), values_(std::move(values)) {
    bequeath(script.teardown);
}

void Hooks::bequeath(std::span<const Hook> hooks) const {
    std::vector<External> commands;
    commands.reserve(hooks.size());
    for (const Hook& hook : hooks) commands.push_back(external(hook, false));
    launch_.session().run_if_killed(commands);
}

void Hooks::set_up() {
    for (const Hook& hook : script_.setup) run("set-up", hook, true);
}

std::string Hooks::tear_down() {
    std::vector<std::string> problems;
    for (std::span<const Hook> left = script_.teardown; !left.empty(); bequeath(left = left.subspan(1))) {
        try {
            run("tear-down", left.front(), false);
        } catch (const std::exception& error) {
            problems.emplace_back(error.what());
        }
    }

    return values_.scrubbed(fmt::format("{}", fmt::join(problems, "\n")));
}

External Hooks::external(const Hook& hook, bool stoppable) const {
    External command = launch_.external(hook.command, values_.all);
    command.timeout = hook.timeout;
    command.stoppable = stoppable;
    return command;
}

void Hooks::run(std::string_view key, const Hook& hook, bool stoppable) {
    const Completed done = run_external(external(hook, stoppable));
    leftovers_.push_back(done.leftovers);
    if (done.succeeded()) return;
    std::string message = fmt::format("the {} command {} {}", key, hook.command.front().source(), done.ending);
    for (const std::string* said : {&done.output, &done.errors}) {
        // Secrets go first, or a cut might leave half of one.
        const std::string scrubbed = values_.scrubbed(*said);
        if (const std::string_view lines = last_lines(scrubbed); !lines.empty()) message.append("\n").append(lines);
    }
    throw TestError(message);
}

}  // namespace stillclick
