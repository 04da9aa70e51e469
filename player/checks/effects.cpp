#include <algorithm>
#include "base/errors.hpp"
#include "platform/stop.hpp"
#include "player/flow/step_player.hpp"

namespace stillclick {
namespace {

/// How long an app is given to start painting after input with no effect to wait for: two frames if it is known to
/// have handled the input, and longer if it cannot say.
constexpr Duration paint_time = 36ms;
constexpr Duration blind_paint_time = 120ms;
constexpr Duration exit_time = 1s;
/// The first frames after a click mostly show only the button going down and up, and are not worth segmenting.
constexpr Duration in_place_time = 6ms;

/// A box that has just been clicked is lit up by the pointer, which may make its tick hard to tell.
void leave_ticked_box(const Query& query, const Observation& seen, Input& input) {
    const Window* window = seen.window_at(seen.scene.pointer);
    if (!query.target.checked || !query.recorded || window == nullptr || !window->ours || !is_titled(*window)) return;
    if (seen.scene.pointer != corner_of(*window)) input.move(corner_of(*window));
}

/// An app that is slow to answer may show the tooltip of what was clicked, over its answer.
void leave_tooltip(const Observation& before, const Observation& seen, const Window& clicked, Input& input) {
    const auto is_new_tooltip = [&](const Window& window) {
        if (!window.ours || is_titled(window) || before.window(window.id) != nullptr) return false;
        const auto lies_under_it = [&](const Window* other) {
            return !is_titled(*other) && other != &window && overlaps(other->box, window.box);
        };
        const bool has_one_line = seen.views.contains(window.id) &&
                                  std::ranges::count_if(seen.view(window).marks_in(bounds(window.pixels)), wordy) == 1;
        return window.kind == WindowKind::tooltip ||
               (has_one_line && std::ranges::any_of(seen.app_windows(), lies_under_it));
    };
    const Window* window = seen.window(clicked.id);
    if (window != nullptr && is_titled(*window) && seen.scene.pointer != corner_of(*window) &&
        std::ranges::any_of(seen.scene.windows, is_new_tooltip))
        input.move(corner_of(*window));
}

}  // namespace

std::vector<Precondition> StepPlayer::await_effect(Turn& turn, const Permit& permit) {
    std::vector<Precondition> preconditions;
    std::vector<const Probe*>& pending = turn.unmet;
    pending.reserve(turn.plan.outcome.size());
    for (const Probe& probe : turn.plan.outcome) pending.push_back(&probe);
    if (pending.empty()) return preconditions;

    // Before the app has answered, the window may well be the baseline, and what it will refuse may lie where it fell.
    const auto is_of_the_answer = [](const Probe* probe) {
        return std::holds_alternative<LooksLike>(*probe->check) || !probe->query.within.empty();
    };
    if (std::ranges::any_of(pending, is_of_the_answer)) {
        Windows* windows = stage_.desktop.windows;
        const bool has_answered = windows != nullptr && windows->caught_up(permit.seen->home_of(*permit.window).id,
                                                                           turn.call.deadline()) == Answer::yes;
        stage_.settle(has_answered ? blind_paint_time : 2 * blind_paint_time);
    }

    // Text that was there, went away and came back has appeared. Being covered meanwhile is not going away.
    SharedObservation previous;
    SharedObservation current = permit.seen;
    const Instant anywhere_from = stage_.now() + (permit.as_recorded ? in_place_time : 0s);
    stage_.until(turn.call, [&](const Round& round) -> std::optional<NotYet> {
        const bool same_windows = current->scene.windows.size() == turn.before->scene.windows.size();
        if (current->revision != round.seen->revision && same_windows) previous = current;
        current = round.seen;
        Scope scope{round.seen->app_windows(), {turn.before.get()}, round.seen->at < anywhere_from};
        if (previous) scope.earlier.push_back(previous.get());

        std::optional<NotYet> objection;
        std::erase_if(pending, [&](const Probe* probe) {
            CheckResult result = evaluate(*probe, scope, stage_, round);
            if (result.holds)
                preconditions.insert(preconditions.end(), result.preconditions.begin(), result.preconditions.end());
            if (!result.holds && round.effort == Effort::meaning)
                leave_ticked_box(probe->query, *round.seen, stage_.desktop.input);
            if (!result.holds && !objection) {
                objection = NotYet{{Reason::effect_missing, {}, describe(*probe->check), result.seen, result.misses}};
                turn.call.result.difference = result.difference;
            }
            return result.holds;
        });
        if (objection && scope.in_place) objection->retry_at = anywhere_from;
        if (objection && round.effort == Effort::meaning && std::holds_alternative<Click>(turn.step.action))
            leave_tooltip(*turn.before, *round.seen, *permit.window, stage_.desktop.input);
        if (objection) dismiss_interruption(turn, round);
        return objection;
    });
    return preconditions;
}

/// The next step must not judge pixels that this one's input is about to change, nor may a crash pass for an effect.
void StepPlayer::await_app(Turn& turn, const Permit& permit) {
    Desktop& desktop = stage_.desktop;
    const WindowId home = permit.seen->home_of(*permit.window).id;
    const Answer answer =
        desktop.windows != nullptr ? desktop.windows->caught_up(home, turn.call.deadline()) : Answer::unknown;
    if (stop_requested()) throw Stopped();
    if (turn.plan.outcome.empty()) stage_.settle(answer == Answer::yes ? paint_time : blind_paint_time);
    // Where no app can ever say, its first paint is too often all that has been seen of a long answer.
    if (turn.plan.outcome.empty() && desktop.windows == nullptr) stage_.settle(blind_paint_time);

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

}  // namespace stillclick
