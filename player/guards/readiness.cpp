#include "player/guards/readiness.hpp"

#include "perception/vision/compare.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

/// Apps put off their answer to typing, so as not to give one for each key. GTK's file chooser waits 150 ms.
constexpr Duration rest_after_typing = 250ms;
/// For an app that is never still, and for one that is never idle.
constexpr Duration longest_unrest = 1s;
constexpr Duration longest_work = 3s;
/// An app may put its work off with no sign of that. GTK's file chooser takes half a second over a typed path.
constexpr Duration longest_timer = 800ms;
constexpr Duration longest_last_work = 10s;
constexpr Duration longest_message = 6s;
/// No event tells when a process goes to sleep.
constexpr Duration between_samples = 10ms;

Duration rest_after(const LastInput& input) { return input.typed ? rest_after_typing : rest_time; }

}  // namespace

bool Readiness::is_proven(const Approval& approval, const std::optional<Match>& match) const {
    const std::optional<LastInput>& input = stage_.last_input;
    if (!plan_.screenshot) return !input || !plan_.is_keys || input->verified || (match && !input->typed);
    // The backdrop of a dialog within the window still takes clicks for a moment after it has faded.
    if (input && input->with_context == approval.window->id && plan_.context.empty() && !plan_.is_keys) return false;
    const View& recorded = *plan_.screenshot;
    const View& view = approval.seen->view(*approval.window);
    if (match && match->how == "pixels") return true;
    // In another look the screenshot tells nothing, and a target that has been found at rest has to do.
    if (recorded.whole() != view.whole() || !same_theme(recorded, view)) return !plan_.is_keys;
    if (!plan_.is_keys) return same_content(recorded, view, plan_.notes.live);
    // For keys, the focus and the selection count too.
    return std::ranges::all_of(differences(recorded.pixels(), view.pixels(), plan_.notes.live), caret_sized);
}

/// A message from the step before may outlast a replay's pace, and could not then be seen to come again.
bool Readiness::shows_the_effect_already(const View& view) const {
    return plan_.screenshot && std::ranges::any_of(plan_.outcome, [&](const Probe& probe) {
               const auto& label = probe.query.label;
               if (!std::holds_alternative<Shows>(*probe.check) || !label || probe.query.target.checked) return false;
               return !label->looks.empty() && std::ranges::all_of(label->looks, [&](const Look& look) {
                   return stands_in(view, look) && !stands_in(*plan_.screenshot, look);
               });
           });
}

std::optional<NotYet> Readiness::judge(const Approval& approval, const std::optional<Match>& match) {
    if (is_proven(approval, match)) return {};
    const Instant ready = std::min(stage_.last_input ? end_of_answer(approval) : end_of_start(approval),
                                   call_.started() + (call_.deadline() - call_.started()) * 3 / 4);
    if (approval.seen->at >= ready) return {};
    return NotYet{{Reason::stale_revision, Guard::revision, "the app to be ready", "it still at work"}, ready};
}

/// An app that does not yet show what the person began on may have a timer of its start still running.
Instant Readiness::end_of_start(const Approval& approval) {
    if (!first_approved_) first_approved_ = approval.seen->at;
    return *first_approved_ + longest_timer;
}

Instant Readiness::end_of_answer(const Approval& approval) {
    const Instant input = stage_.last_input->at;
    if (stage_.desktop.app.busy()) last_busy_ = stage_.now();
    Instant ready = std::max(std::min(std::max(input, stage_.observer.last_change()) + rest_after(*stage_.last_input),
                                      input + longest_unrest),
                             std::min(last_busy_ + 2 * between_samples, input + longest_work));
    if (shows_the_effect_already(approval.seen->view(*approval.window)))
        ready = std::max(ready, input + longest_message);
    return ready;
}

void await_idle(Stage& stage) {
    constexpr int samples_asleep = 3;
    const std::optional<LastInput>& input = stage.last_input;
    const Instant since = input ? input->at : stage.now();
    // What has been seen to come about needs no time to begin.
    const Instant begun = since + (!input || input->verified ? 0s : longest_timer);
    for (int asleep = 0; !stage.desktop.app.ended(); stage.pause(between_samples)) {
        asleep = stage.desktop.app.busy() ? 0 : asleep + 1;
        if (asleep >= samples_asleep && stage.now() >= begun) return;
        // One that goes on drawing is not saving.
        const bool is_still = stage.observer.last_change() + longest_unrest < stage.now();
        if (stage.now() >= since + (is_still && input ? longest_last_work : longest_work)) return;
    }
}

}  // namespace stillclick
