#include "player/flow/step_player.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/overloaded.hpp"
#include "platform/stop.hpp"
#include "player/actions/action_executor.hpp"
#include "schema/walk.hpp"

namespace stillclick {
namespace {

constexpr Duration start_rest = 150ms;
constexpr Duration longest_start_rest = 1500ms;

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

/// Whether a step failed only because what it needs is not there.
bool found_nothing(const StepResult& step, Reason reason) {
    return !step.sent && (reason == Reason::target_missing || reason == Reason::window_mismatch ||
                          reason == Reason::context_changed || reason == Reason::expectation_failed);
}

}  // namespace

StepPlayer::StepPlayer(const Script& script, const Pictures& pictures, Stage& stage, Journal& journal,
                       const PlayOptions& options)
    : script_(script),
      pictures_(pictures),
      journal_(journal),
      options_(with_account(options, script)),
      secrets_(secret_values(options)),
      stage_(stage),
      frame_(&frames_.emplace_back(pictures, "", script.steps, script.interruptions, options_.variables)),
      updater_(stage_, options_, secrets_) {
    stage_.outside = options.outside;
    // Growing would copy each result, since an image may throw when it is moved.
    results_.reserve(script.steps.size());
    walk(script, {.step = [this](const Step& step) { check_key(step); }});
}

void StepPlayer::await_start() {
    if (std::ranges::any_of(script_.steps, needs_reading)) stage_.reader.load_ahead();
    Call call(stage_.desktop.clock, options_.start_timeout, secrets_);
    const std::optional<Plan> first = script_.steps.empty() || !script_.steps[0].when.empty()
                                          ? std::nullopt
                                          : std::optional(frame().planner.plan(script_.steps[0]));
    std::optional<Instant> shown_at;
    stage_.until(call, [&](const Round& round) -> std::optional<NotYet> {
        NotYet objection{{Reason::window_mismatch, Guard::window, "the app to show a window", "none"}};
        const auto windows = round.seen->app_windows();
        if (windows.empty()) return objection;
        const auto is_splash = [&](const Window* window) {
            if (!first || !first->window) return window->splash;
            return (window->splash || !is_titled(*window)) && !first->window->matches(window->title);
        };
        if (std::ranges::all_of(windows, is_splash)) {
            objection.failure.seen = "only its splash screen";
            return objection;
        }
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
    const WindowId window = stage_.observer.latest()->app_windows().front()->id;
    if (stage_.desktop.windows != nullptr) stage_.desktop.windows->caught_up(window, call.deadline());
    await_idle(stage_);
}

bool StepPlayer::play_script() {
    if (!play_frame()) return false;
    if (stage_.last_input) await_idle(stage_);
    return true;
}

bool StepPlayer::play_next(const Step& step) {
    frame().cache.turn_to(results_.size() + 1);
    return play(step, std::nullopt);
}

void StepPlayer::add_secret(const std::string& name, const std::string& value) {
    if (!options_.variables.try_emplace(name, value).second) return;
    options_.secrets.push_back(name);
    secrets_.push_back(value);
}

bool StepPlayer::play(const Step& step, std::optional<size_t> index) {
    if (!dismissing_) dismissals_ = 0;
    if (!step.when.empty()) {
        const Status status = take_turn(step, {}, Report::unless_passed, [&](Turn& turn) { return admit(turn); });
        if (status != Status::passed) return status == Status::skipped;
    }
    if (is_group(step.action)) return play_group(step);
    return take_turn(step, index, Report::always, [&](Turn& turn) { return perform(turn); }) != Status::failed;
}

Status StepPlayer::take_turn(const Step& step, std::optional<size_t> index, Report report,
                             const std::function<Status(Turn&)>& work) {
    Call call(stage_.desktop.clock, timeout_of(step), secrets_);
    call.result = {step.line, std::string(name_of(step.action)), describe(step.action), step.screenshot};
    call.result.file = frame().path;
    // What a condition guards may well name a variable that has no value unless the condition holds.
    const Step bare{.action = Expect{}, .screenshot = step.screenshot, .needs_account = step.needs_account};
    const Plan plan = frame().planner.plan(report == Report::always ? step : bare);
    Turn turn{step, plan, call, index};
    windows_.learn(plan);
    // Waiting for recorded glyphs before reading makes sense only where there are some.
    stage_.thinks_at_once = stage_.in_new_look || !plan.screenshot;
    stage_.outside.timeout = timeout_of(step);

    if (report == Report::always) journal_.step_began(call.result);
    try {
        call.end(work(turn));
    } catch (StepFailed& failed) {
        call.fail(std::move(failed.failure));
    } catch (const Stopped&) {
        call.end(Status::interrupted);
    }
    const Status status = call.result.status;
    if (report == Report::unless_passed && status == Status::passed) return status;
    if (report == Report::unless_passed) journal_.step_began(call.result);
    const Screenshot after = blanks_.applied(stage_.observer.latest())->screenshot();
    journal_.step_ended(call.result, turn.before ? blanks_.applied(turn.before)->screenshot() : after, after);
    results_.push_back(std::move(call.result));
    if (status == Status::interrupted) throw Stopped();
    return status;
}

Status StepPlayer::perform(Turn& turn) try {
    const Step& step = turn.step;
    if (step.optional && !step.timeout) turn.call.allow(std::min(patience, options_.timeout));
    if (step.once) return act_once(turn);
    std::visit(Overloaded{[&](const Expect&) { expect(turn); }, [&](const Read& action) { read(turn, action); },
                          [&](const HandOver& action) { hand_over(turn, action); }, [&](const auto&) { act(turn); }},
               step.action);
    return Status::passed;
} catch (const StepFailed& failed) {
    if (!turn.step.optional || !found_nothing(turn.call.result, failed.failure.reason)) throw;
    if (may_be_there(turn, failed.failure.reason)) throw;
    turn.call.note("skipped, as it is optional: " + describe(failed.failure));
    return Status::skipped;
}

AccountGuard* StepPlayer::account_for(const Step& step) {
    if (!script_.account || !step.needs_account || without_account_) return nullptr;
    if (!account_) {
        // The pictures of the header's place are the script's own.
        Frame& own = frames_.front();
        account_.emplace(*script_.account, options_.variables, own.planner,
                         &own == &frame() ? own.cache.notes(step.screenshot) : Notes{});
    }
    return &*account_;
}

bool StepPlayer::is_secret(const Template& text) const {
    const auto is_listed = [&](const std::string& name) { return std::ranges::count(options_.secrets, name) > 0; };
    return std::ranges::any_of(text.variables(), is_listed);
}

bool StepPlayer::types_a_secret(const Action& action) const {
    return std::visit(
        Overloaded{[&](const Type& type) { return is_secret(type.text); },
                   [&](const Paste& paste) { return is_secret(paste.text); },
                   [&](const Fill& fill) { return is_secret(fill.text); }, [](const auto&) { return false; }},
        action);
}

void StepPlayer::act(Turn& turn) {
    const Step& step = turn.plan.step;
    ActionExecutor executor(stage_, turn.call, options_.variables, options_.secrets,
                            [&](const auto& send) { return send_guarded(turn, send); });
    const Permit permit = executor.perform(step);
    const bool typed = std::holds_alternative<Type>(step.action) || std::holds_alternative<Paste>(step.action) ||
                       std::holds_alternative<Fill>(step.action);
    // The echo of text does not show that the app has done with it.
    stage_.last_input = {stage_.now(), typed, !step.then.empty() && !typed,
                         step.context.empty() ? 0 : permit.window->id};
    if (presses_a_button(step.action)) {
        LastPress& press = last_press_ ? *last_press_ : last_press_.emplace();
        press.point = *permit.point;
        press.at = stage_.now();
        if (is_in_own_title_bar(press.point, *permit.window, permit.match)) press.in_title_bar = press.at;
        if (!is_button(permit.match)) press.on_text = {press.point, press.at};
    }
    if (permit.match && permit.match->how != "shapes") stage_.in_new_look = permit.match->how != "pixels";

    std::vector<Precondition> outcome;
    try {
        outcome = await_effect(turn, permit);
    } catch (const StepFailed& failed) {
        const bool may_accept = options_.accept && turn.index && failed.failure.reason == Reason::effect_missing;
        if (!may_accept || !updater_.accept_effect(*turn.index, turn.plan, turn.unmet, blanks_.applied(permit),
                                                   *blanks_.applied(stage_.observer.look())))
            throw;
        turn.call.note("taking what happened as the new effect");
        turn.call.renew();
        await_app(turn, permit);
        return;
    }
    await_app(turn, permit);
    const auto was_read = [](const Precondition& precondition) {
        return precondition.how != "shapes" && precondition.how != "pixels";
    };
    const bool is_outdated = !permit.as_recorded || std::ranges::any_of(outcome, was_read);
    if (options_.update && turn.index && is_outdated) {
        updater_.refresh(*turn.index, turn.plan, blanks_.applied(permit), blanks_.applied(outcome));
    }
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
        if (options_.veto) options_.veto(turn.step, permit);
        if (turn.claim != nullptr) turn.claim->intend();
        journal_.about_to_act(turn.call.result, blanks_.applied(permit.seen)->screenshot());
        std::optional<Failure> stale;
        stage_.desktop.screen.frozen([&] {
            const SharedObservation last_look = stage_.observer.look();
            stale = outdated(permit, *last_look);
            if (stale) return;
            if (stop_requested()) throw Stopped();
            turn.call.result.sent = true;
            if (turn.step.optional) turn.call.allow(timeout_of(turn.step));
            if (types_a_secret(turn.plan.step.action)) blanks_.watch(permit);
            turn.before = last_look;
            send(permit);
        });
        if (!stale) {
            turn.call.note(fmt::format("input sent on revision {}", permit.seen->revision));
            used = permit;
            return {};
        }
        turn.call.note("nothing sent: " + stale->seen);
        turn.call.result.reobserved = true;
        return NotYet{*stale, stage_.now()};
    });
    return *used;
}

Playback StepPlayer::finish() {
    Playback playback{{.steps = std::move(results_)}};
    updater_.hand_over(playback);
    blanks_.apply_to(playback);
    return playback;
}

}  // namespace stillclick
