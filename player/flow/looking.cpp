#include <fmt/core.h>

#include "base/text.hpp"
#include "perception/vision/compare.hpp"
#include "player/checks/reading.hpp"
#include "player/flow/step_player.hpp"

namespace stillclick {
namespace {

constexpr Duration time_for_a_person = 5min;

}  // namespace

/// What the screen shows counts only with no pop-up in the way, and under the right account.
std::optional<NotYet> StepPlayer::may_look(Turn& turn, const Round& round) {
    if (auto dismissed = dismiss_interruption(turn, round)) return dismissed;
    const bool app_has_gone = round.seen->app_windows().empty() && stage_.desktop.app.ended();
    if (app_has_gone && stage_.desktop.app.crashed()) return NotYet{{Reason::app_exited, {}, "the app to run"}};
    AccountGuard* account = account_for(turn.step);
    std::vector<Precondition> unused;
    return account != nullptr && !app_has_gone ? account->check(stage_, round, turn.call, unused) : std::nullopt;
}

std::optional<NotYet> StepPlayer::unmet(Turn& turn, const std::vector<Probe>& probes, const Round& round) {
    const Scope scope{WindowGuard::candidates(turn.plan, *round.seen)};
    for (const Probe& probe : probes) {
        CheckResult result = evaluate(probe, scope, stage_, round);
        if (result.holds || blanks_.fits_when_blanked(probe, result)) continue;
        if (!result.difference.empty()) {
            const auto& check = std::get<LooksLike>(*probe.check);
            const SharedView view =
                blanks_.applied(result.preconditions.front().window, result.preconditions.front().view);
            if (options_.accept && frame().path.empty()) {
                updater_.accept_baseline(check, *view);
                continue;
            }
            turn.call.result.difference =
                draw_difference(blanks_.applied(0, probe.baseline)->pixels(), view->pixels(), check.masks);
        }
        NotYet objection{{Reason::expectation_failed, {}, describe(*probe.check), result.seen, result.misses}};
        if (!is_on_screen(*probe.check)) {
            objection.retry_at = stage_.now() + Fact::interval;
            objection.hopeless = std::holds_alternative<VariableIs>(*probe.check);
        } else if (scope.windows.empty() && turn.plan.window) {
            objection.failure.seen = list_windows(*round.seen);
        }
        return objection;
    }
    return {};
}

void StepPlayer::expect(Turn& turn) {
    stage_.until(turn.call, [&](const Round& round) {
        auto objection = may_look(turn, round);
        if (!objection) objection = unmet(turn, turn.plan.context, round);
        return objection ? objection : unmet(turn, turn.plan.outcome, round);
    });
    if (stage_.last_input && !stage_.last_input->typed) stage_.last_input->verified = true;
}

void StepPlayer::read(Turn& turn, const Read& read) {
    stage_.until(turn.call, [&](const Round& round) -> std::optional<NotYet> {
        if (auto objection = may_look(turn, round)) return objection;
        if (auto objection = unmet(turn, turn.plan.context, round)) return objection;
        auto text = read_target(turn.plan, stage_, {round.seen, std::max(round.effort, Effort::meaning)});
        if (auto* objection = std::get_if<NotYet>(&text)) return std::move(*objection);
        const std::string& value = options_.variables[read.into] = std::get<std::string>(text);
        if (std::ranges::count(script_.secrets, read.into) > 0) {
            options_.secrets.push_back(read.into);
            secrets_.push_back(value);
        }
        turn.call.note(fmt::format("{} is \"{}\"", read.into, value));
        return {};
    });
}

void StepPlayer::hand_over(Turn& turn, const HandOver& hand_over) {
    const std::vector<Probe> probes = frame().planner.probes(hand_over.until, turn.plan.notes);
    auto objection = unmet(turn, probes, {stage_.observer.look(), Effort::meaning});
    if (!objection) return;
    if (!options_.ask_person) {
        objection->failure.seen = "nobody there to see to it; run with --headed, or from a terminal with --display";
        throw StepFailed(objection->failure);
    }
    options_.ask_person(without_secrets(hand_over.message.expand(options_.variables), secrets_));
    turn.call.allow(turn.step.timeout.value_or(time_for_a_person));
    stage_.until(turn.call, [&](const Round& round) { return unmet(turn, probes, round); });
}

}  // namespace stillclick
