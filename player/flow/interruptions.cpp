#include <utility>

#include "player/flow/step_player.hpp"

namespace stillclick {
namespace {

constexpr int most_dismissals_in_a_step = 5;

}  // namespace

bool StepPlayer::all_show(const std::vector<Probe>& probes, const Round& round) {
    return std::ranges::all_of(
        probes, [&](const Probe& probe) { return evaluate(probe, {round.seen->app_windows()}, stage_, round).holds; });
}

/// If a listed pop-up is showing, plays the steps that dismiss it, and says that the round is outdated.
std::optional<NotYet> StepPlayer::dismiss_interruption(Turn& turn, const Round& round) {
    if (dismissing_) return {};
    const Round quiet{round.seen, std::min(round.effort, Effort::meaning)};
    for (Frame& owner : frames_) {
        for (const auto& [interruption, probes] : owner.interruptions) {
            if (all_show(probes, quiet)) return dismiss(turn, owner, *interruption, probes);
        }
    }
    return {};
}

NotYet StepPlayer::dismiss(Turn& turn, Frame& owner, const Interruption& interruption,
                           const std::vector<Probe>& probes) {
    const Failure failure{Reason::target_covered, Guard::window, "the pop-up to go when dismissed",
                          describe(interruption.when.front()) + " still there"};
    if (++dismissals_ > most_dismissals_in_a_step) throw StepFailed(failure);
    turn.call.note("interrupted by " + describe(interruption.when.front()));
    const bool thought_at_once = stage_.thinks_at_once;
    Frame* const interrupted = std::exchange(frame_, &owner);
    dismissing_ = true;
    const bool dismissed = play_all(interruption.dismiss);
    dismissing_ = false;
    frame_ = interrupted;
    if (!dismissed) throw StepFailed(failure);

    turn.call.renew();
    stage_.until(turn.call, [&](const Round& later) {
        return all_show(probes, {later.seen, Effort::meaning}) ? std::optional(NotYet{failure}) : std::nullopt;
    });
    stage_.thinks_at_once = thought_at_once;
    stage_.outside.timeout = timeout_of(turn.step);
    turn.call.renew();
    return {failure, stage_.now()};
}

}  // namespace stillclick
