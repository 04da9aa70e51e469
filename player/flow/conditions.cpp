#include <fmt/core.h>

#include "base/errors.hpp"
#include "player/flow/step_player.hpp"

namespace stillclick {
namespace {

/// A condition is not judged on a screen that is still being drawn.
constexpr Duration rest_before_condition = 150ms;

/// Whether the check holds, if that can be told. Text that is not proven to show is not thereby proven not to.
Fact::Finding ascertain(const Probe& probe, Stage& stage, const Round& round) {
    if (!is_on_screen(*probe.check)) return probe.fact.find(stage.outside);
    const Scope scope{round.seen->app_windows()};
    const CheckResult result = evaluate(probe, scope, stage, round);
    const bool is_absence = std::holds_alternative<Absent>(*probe.check);
    if (result.holds || (!is_absence && !std::holds_alternative<Shows>(*probe.check))) {
        return {result.holds, result.seen};
    }
    const Check opposite = is_absence ? Check(Shows{probe.query.target}) : Absent{probe.query.target};
    const CheckResult refutal = evaluate({&opposite, probe.query}, scope, stage, round);
    if (refutal.holds) return {false, result.seen};
    return {std::nullopt, is_absence ? result.seen : refutal.seen};
}

bool is_all_in_view(const Observation& seen) {
    return std::ranges::all_of(
        seen.app_windows(), [&](const Window* window) { return seen.covers(*window, bounds(window->pixels)).empty(); });
}

}  // namespace

/// Throws StepFailed where it cannot be told. With `needs_clear_view`, that is so while the app hides a part of itself.
bool StepPlayer::holds(Turn& turn, const std::vector<Check>& checks, Reason if_unsure, bool needs_clear_view) {
    const std::vector<Probe> probes = frame().planner.probes(checks, turn.plan.notes);
    const Instant limit = stage_.now() + patience;
    bool all_hold = true;
    stage_.until(turn.call, [&](const Round& round) -> std::optional<NotYet> {
        if (auto objection = may_look(turn, round)) return objection;
        const bool is_final = stage_.now() >= limit || round.effort == Effort::last || stage_.desktop.app.ended();
        const Instant at_rest = stage_.observer.last_change() + rest_before_condition;
        for (const Probe& probe : probes) {
            const bool on_screen = is_on_screen(*probe.check);
            NotYet objection{{if_unsure, {}, "a sure answer on " + describe(*probe.check), "a screen that changes"}};
            objection.retry_at = std::min(at_rest, limit);
            if (on_screen && !is_final && stage_.now() < at_rest) return objection;

            Fact::Finding finding = ascertain(probe, stage_, {round.seen, Effort::meaning});
            if (finding.holds == true) continue;
            if (on_screen && needs_clear_view && !is_all_in_view(*round.seen)) finding = {{}, "a covered window"};
            objection.failure.seen = finding.seen;
            objection.retry_at = is_final ? std::nullopt : std::optional(limit);
            objection.hopeless = !on_screen;
            if (!finding.holds || (on_screen && !is_final)) return objection;
            turn.call.note(fmt::format("{} does not hold: saw {}", describe(*probe.check), finding.seen));
            all_hold = false;
            break;
        }
        return {};
    });
    return all_hold;
}

Status StepPlayer::admit(Turn& turn) {
    return holds(turn, turn.step.when, Reason::expectation_failed) ? Status::passed : Status::skipped;
}

/// Whether what an optional step did not find may be showing all the same.
bool StepPlayer::may_be_there(Turn& turn, Reason reason) {
    bool may_be = false;
    turn.call.renew();
    stage_.until(turn.call, [&](const Round& look) -> std::optional<NotYet> {
        const Round round{look.seen, Effort::meaning};
        const Scope scope{WindowGuard::candidates(turn.plan, *round.seen)};
        if (scope.windows.empty()) return {};
        const auto is_refuted = [&](const Probe& probe) { return ascertain(probe, stage_, round).holds == false; };
        if (reason == Reason::target_missing && turn.plan.target) {
            const Check gone = Absent{turn.plan.target->target};
            may_be = !evaluate({&gone, *turn.plan.target}, scope, stage_, round).holds;
        } else if (reason == Reason::context_changed && !turn.plan.screenshot) {
            may_be = std::ranges::none_of(turn.plan.context, is_refuted);
        }
        return {};
    });
    return may_be;
}

void StepPlayer::check_key(const Step& step) const {
    if (!step.once) return;
    if (is_secret(*step.once)) {
        throw UsageError(
            fmt::format("line {}: the key {} would put a secret into the store; give its variables with --var",
                        step.line, step.once->source()));
    }
    if (options_.ledger == nullptr) throw UsageError("a step with \"once\" needs a store");
}

Status StepPlayer::act_once(Turn& turn) {
    const std::string key = turn.step.once->expand(options_.variables);
    check_key(turn.step);
    Claim claim(*options_.ledger, key, turn.call.result);
    stage_.until(turn.call, [&](const Round& /*round*/) -> std::optional<NotYet> {
        if (claim.take() != Work::busy) return {};
        return NotYet{{Reason::outcome_unknown, {}, "another run to finish " + key, "it still at work"},
                      stage_.now() + Fact::interval};
    });
    turn.call.renew();
    if (claim.work() != Work::done && !turn.step.probe.empty()) {
        const bool is_done = holds(turn, turn.step.probe, Reason::outcome_unknown, claim.work() == Work::unknown);
        claim.settle(is_done ? Work::done : Work::open);
        turn.call.renew();
    }
    if (claim.work() == Work::done) {
        turn.call.note(fmt::format("skipped, as {} is done", key));
        return Status::skipped;
    }
    if (claim.work() == Work::unknown) {
        throw StepFailed({Reason::outcome_unknown,
                          {},
                          fmt::format("to know whether {} was done", key),
                          "that an earlier run may have sent it; look in the app, and say so with "
                          "`stillclick settle --done KEY` or `--not-done KEY`"});
    }
    turn.claim = &claim;
    act(turn);
    claim.settle(Work::done);
    return Status::passed;
}

}  // namespace stillclick
