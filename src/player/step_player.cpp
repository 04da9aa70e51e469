#include "player/step_player.hpp"

#include "platform/stop.hpp"
#include "player/hands.hpp"
#include "schema/errors.hpp"

namespace stillclick {
namespace {

/// How long an app is given to start painting after input with no effect to wait for: two frames if it is known to
/// have handled the input, and longer if it cannot say.
constexpr Duration paint_time = 36ms;
constexpr Duration blind_paint_time = 120ms;
constexpr Duration start_rest = 150ms;
constexpr Duration longest_start_rest = 1500ms;
constexpr Duration exit_time = 1s;
constexpr int most_dismissals_in_a_step = 5;

PlayOptions with_account(PlayOptions options, const Script& script) {
    if (script.account) options.variables["account"] = script.account->name.expand(options.variables);
    return options;
}

std::vector<std::string> secret_values(const PlayOptions& options) {
    std::vector<std::string> values;
    for (const std::string& name : options.secrets) {
        if (const auto value = options.variables.find(name); value != options.variables.end())
            values.push_back(value->second);
    }
    return values;
}

bool presses_a_button(const Action& action) {
    return std::holds_alternative<Click>(action) || std::holds_alternative<Drag>(action) ||
           std::holds_alternative<Fill>(action);
}

}  // namespace

StepPlayer::StepPlayer(const Script& script, const Pictures& pictures, Desktop desktop, Journal& journal,
                       const PlayOptions& options)
    : script_(script),
      journal_(journal),
      options_(with_account(options, script)),
      secrets_(secret_values(options)),
      stage_(desktop),
      album_(pictures, script.steps),
      planner_(album_, options_.variables),
      updater_(stage_, options_, secrets_) {
    for (const Interruption& each : script.interruptions) interruptions_.push_back(planner_.probes(each.when, {}));
}

void StepPlayer::await_start() {
    Call call(stage_.desktop.clock, options_.start_timeout, secrets_);
    const std::optional<Plan> first =
        script_.steps.empty() ? std::nullopt : std::optional(planner_.plan(script_.steps[0]));
    std::optional<Instant> shown_at;
    stage_.until(call, [&](const Round& round) -> std::optional<NotYet> {
        NotYet objection{{Reason::window_mismatch, Guard::window, "the app to show a window", "none"}};
        const auto windows = round.seen->app_windows();
        if (windows.empty()) return objection;
        const View& view = round.seen->view(*windows.front());
        const bool is_blank = view.layout().marks.empty();
        const bool is_recorded = first && first->screenshot;
        if (is_recorded && !is_blank && same_arrangement(*first->screenshot, view, first->notes.live)) return {};

        // Keys have no target to wait for, and a terminal shows its prompt well after its window.
        const bool needs_more = is_blank || (is_recorded && first->is_keys);
        shown_at = shown_at.value_or(round.seen->at);
        objection.retry_at = std::min(stage_.observer.last_change() + (needs_more ? longest_start_rest : start_rest),
                                      *shown_at + (needs_more ? 3 : 1) * longest_start_rest);
        if (round.seen->at < *objection.retry_at) return objection;
        return {};
    });
    const auto windows = stage_.observer.latest()->app_windows();
    if (stage_.desktop.windows != nullptr) stage_.desktop.windows->caught_up(windows.front()->id, call.deadline());
}

bool StepPlayer::play(size_t index) {
    album_.turn_to(index);
    dismissals_ = 0;
    return play(script_.steps[index], index);
}

bool StepPlayer::play(const Step& step, std::optional<size_t> index) {
    Call call(stage_.desktop.clock, step.timeout.value_or(options_.timeout), secrets_);
    call.result = {step.line, std::string(name_of(step.action)), describe(step.action), step.screenshot};
    const Plan plan = planner_.plan(step);
    Turn turn{plan, call, index};
    windows_.learn(plan);
    // Waiting for recorded glyphs before reading makes sense only where there are some.
    stage_.thinks_at_once = stage_.in_new_look || !plan.screenshot;

    journal_.step_began(call.result);
    const auto close = [&] {
        const Observation& after = *stage_.observer.latest();
        journal_.step_ended(call.result, (turn.before ? *turn.before : after).screenshot(), after.screenshot());
        results_.push_back(std::move(call.result));
    };
    try {
        std::holds_alternative<Expect>(step.action) ? expect(turn) : act(turn);
        call.end(Status::passed);
    } catch (StepFailed& failed) {
        call.fail(std::move(failed.failure));
    } catch (const Stopped&) {
        call.end(Status::interrupted);
        close();
        throw;
    }
    close();
    return results_.back().status == Status::passed;
}

AccountGuard* StepPlayer::account_for(const Step& step) {
    if (!script_.account || !step.needs_account) return nullptr;
    if (!account_) account_.emplace(*script_.account, options_.variables, planner_, album_.notes(step.screenshot));
    return &*account_;
}

void StepPlayer::act(Turn& turn) {
    const Step& step = turn.plan.step;
    Hands hands(stage_, turn.call, options_.variables, options_.secrets,
                [&](const auto& send) { return send_guarded(turn, send); });
    const Permit permit = hands.perform(step);
    if (presses_a_button(step.action)) last_press_ = {*permit.point, stage_.now()};
    if (permit.thing && permit.thing->how != "shapes") stage_.in_new_look = permit.thing->how != "pixels";

    std::vector<Ground> outcome;
    try {
        outcome = await_effect(turn, permit);
    } catch (const StepFailed& failed) {
        const bool may_accept = options_.accept && turn.index && failed.failure.reason == Reason::effect_missing;
        if (!may_accept || !updater_.accept_effect(*turn.index, turn.plan, permit, *stage_.observer.look())) throw;
        turn.call.note("taking what happened as the new effect");
        turn.call.renew();
        await_app(turn, permit);
        return;
    }
    await_app(turn, permit);
    const auto was_read = [](const Ground& ground) { return ground.how != "shapes" && ground.how != "pixels"; };
    const bool is_outdated = !permit.as_recorded || std::ranges::any_of(outcome, was_read);
    if (options_.update && turn.index && is_outdated) updater_.refresh(*turn.index, turn.plan, permit, outcome);
}

Permit StepPlayer::send_guarded(Turn& turn, const std::function<void(const Permit&)>& send) {
    Guards guards(stage_, turn.call, turn.plan, account_for(turn.plan.step), windows_, last_press_);
    std::optional<Permit> used;
    stage_.until(turn.call, [&](const Round& round) -> std::optional<NotYet> {
        if (auto dismissed = dismiss_interruption(turn, {round.seen, Effort::shapes})) return dismissed;
        Verdict verdict = guards.judge(round);
        if (auto* objection = std::get_if<NotYet>(&verdict)) {
            auto dismissed = dismiss_interruption(turn, round);
            return dismissed ? dismissed : std::move(*objection);
        }
        const Permit& permit = std::get<Permit>(verdict);
        turn.before = permit.seen;
        journal_.about_to_act(turn.call.result, permit.seen->screenshot());
        std::optional<Failure> stale;
        stage_.desktop.screen.frozen([&] {
            const SharedObservation last_look = stage_.observer.look();
            stale = outdated(permit, *last_look);
            if (stale) return;
            turn.call.result.sent = true;
            turn.before = last_look;
            send(permit);
        });
        if (!stale) {
            used = permit;
            return {};
        }
        turn.call.note("nothing sent: " + stale->seen);
        turn.call.result.reobserved = true;
        return NotYet{*stale, stage_.now()};
    });
    return *used;
}

std::vector<Ground> StepPlayer::await_effect(Turn& turn, const Permit& permit) {
    std::vector<Ground> grounds;
    std::vector<const Probe*> pending;
    pending.reserve(turn.plan.outcome.size());
    for (const Probe& probe : turn.plan.outcome) pending.push_back(&probe);
    if (pending.empty()) return grounds;

    // Text that was there, went away and came back has appeared. Being covered meanwhile is not going away.
    SharedObservation previous;
    SharedObservation current = permit.seen;
    stage_.until(turn.call, [&](const Round& round) -> std::optional<NotYet> {
        const bool same_windows = current->scene.windows.size() == turn.before->scene.windows.size();
        if (current->revision != round.seen->revision && same_windows) previous = current;
        current = round.seen;
        Scope scope{round.seen->app_windows(), {turn.before.get()}};
        if (previous) scope.earlier.push_back(previous.get());

        std::optional<NotYet> objection;
        std::erase_if(pending, [&](const Probe* probe) {
            CheckResult result = evaluate(*probe, scope, stage_, round);
            if (result.holds) grounds.insert(grounds.end(), result.grounds.begin(), result.grounds.end());
            if (!result.holds && !objection) {
                objection = NotYet{{Reason::effect_missing, {}, describe(*probe->check), result.seen, result.misses}};
                turn.call.result.difference = result.difference;
            }
            return result.holds;
        });
        if (objection) dismiss_interruption(turn, round);
        return objection;
    });
    return grounds;
}

/// The next step must not judge pixels that this one's input is about to change, nor may a crash pass for an effect.
void StepPlayer::await_app(Turn& turn, const Permit& permit) {
    Desktop& desktop = stage_.desktop;
    const WindowId home = permit.seen->home_of(*permit.window).id;
    const Answer answer =
        desktop.windows != nullptr ? desktop.windows->caught_up(home, turn.call.deadline()) : Answer::unknown;
    if (stop_requested()) throw Stopped();
    if (turn.plan.outcome.empty()) stage_.settle(answer == Answer::yes ? paint_time : blind_paint_time);

    const Instant limit = stage_.now() + exit_time;
    while (stage_.observer.look()->app_windows().empty() && !desktop.app.ended() &&
           desktop.screen.wait_for_change(limit)) {
    }
    if (const auto ending = desktop.app.ended(); ending && desktop.app.crashed()) {
        throw StepFailed({Reason::app_exited, {}, "the app to take the input", "the app " + *ending});
    }
    if (answer == Answer::no)
        throw StepFailed({Reason::app_unresponsive, {}, "the app to take the input", "the app does not respond"});
}

void StepPlayer::expect(Turn& turn) {
    const Plan& plan = turn.plan;
    AccountGuard* account = account_for(plan.step);
    stage_.until(turn.call, [&](const Round& round) -> std::optional<NotYet> {
        if (auto dismissed = dismiss_interruption(turn, round)) return dismissed;
        std::vector<Ground> unused;
        const bool app_has_gone = round.seen->app_windows().empty() && stage_.desktop.app.ended();
        if (app_has_gone && stage_.desktop.app.crashed()) return NotYet{{Reason::app_exited, {}, "the app to run"}};
        if (account != nullptr && !app_has_gone) {
            if (auto objection = account->check(stage_, round, turn.call, unused)) return objection;
        }
        const Scope scope{WindowGuard::candidates(plan, *round.seen)};
        for (const auto* probes : {&plan.context, &plan.outcome}) {
            for (const Probe& probe : *probes) {
                CheckResult result = evaluate(probe, scope, stage_, round);
                if (result.holds) continue;
                if (options_.accept && !result.difference.empty()) {
                    updater_.accept_baseline(std::get<LooksLike>(*probe.check), *result.grounds.front().view);
                    continue;
                }
                turn.call.result.difference = result.difference;
                if (scope.windows.empty() && plan.window) result.seen = list_windows(*round.seen);
                return NotYet{{Reason::expectation_failed, {}, describe(*probe.check), result.seen, result.misses}};
            }
        }
        return {};
    });
}

/// If a listed pop-up is showing, plays the steps that dismiss it, and says that the round is outdated.
std::optional<NotYet> StepPlayer::dismiss_interruption(Turn& turn, const Round& round) {
    if (!turn.index) return {};
    const Round quiet{round.seen, std::min(round.effort, Effort::meaning)};
    const Scope scope{round.seen->app_windows()};
    for (size_t index = 0; index < interruptions_.size(); ++index) {
        const auto holds = [&](const Probe& probe) { return evaluate(probe, scope, stage_, quiet).holds; };
        if (!std::ranges::all_of(interruptions_[index], holds)) continue;
        const Interruption& interruption = script_.interruptions[index];
        const Failure failure{Reason::target_covered, Guard::window, "the pop-up to go when dismissed",
                              describe(interruption.when.front()) + " still there"};
        if (++dismissals_ > most_dismissals_in_a_step) throw StepFailed(failure);
        turn.call.note("interrupted by " + describe(interruption.when.front()));
        const bool thought_at_once = stage_.thinks_at_once;
        for (const Step& step : interruption.dismiss) {
            if (!play(step, std::nullopt)) throw StepFailed(failure);
        }
        turn.call.renew();
        stage_.until(turn.call, [&](const Round& later) -> std::optional<NotYet> {
            const auto remains = [&](const Probe& probe) {
                return evaluate(probe, {later.seen->app_windows()}, stage_, {later.seen, Effort::meaning}).holds;
            };
            return std::ranges::all_of(interruptions_[index], remains) ? std::optional(NotYet{failure}) : std::nullopt;
        });
        stage_.thinks_at_once = thought_at_once;
        turn.call.renew();
        return NotYet{failure, stage_.now()};
    }
    return {};
}

Playback StepPlayer::finish() {
    Playback playback{{.steps = std::move(results_)}};
    updater_.hand_over(playback);
    return playback;
}

}  // namespace stillclick
