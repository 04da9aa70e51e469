#pragma once

#include "player/updater.hpp"

namespace stillclick {

/// Plays the steps of one script, one at a time: observe, check, act once, verify.
class StepPlayer {
public:
    StepPlayer(const Script& script, const Pictures& pictures, Desktop desktop, Journal& journal,
               const PlayOptions& options);

    /// Waits until the app has painted a window. Throws StepFailed if it never does.
    void await_start();
    /// False if the step did not pass. Throws Stopped.
    bool play(size_t index);
    Playback finish();

private:
    /// One step under way. One that dismisses an interruption has no index.
    struct Turn {
        const Plan& plan;
        Call& call;
        std::optional<size_t> index;
        SharedObservation before;
    };

    bool play(const Step& step, std::optional<size_t> index);
    void act(Turn& turn);
    Permit send_guarded(Turn& turn, const std::function<void(const Permit&)>& send);
    std::vector<Ground> await_effect(Turn& turn, const Permit& permit);
    void await_app(Turn& turn, const Permit& permit);
    void expect(Turn& turn);
    std::optional<NotYet> dismiss_interruption(Turn& turn, const Round& round);
    AccountGuard* account_for(const Step& step);

    const Script& script_;
    Journal& journal_;
    PlayOptions options_;
    std::vector<std::string> secrets_;
    Stage stage_;
    Album album_;
    Planner planner_;
    WindowGuard windows_;
    std::optional<AccountGuard> account_;
    std::vector<std::vector<Probe>> interruptions_;
    int dismissals_ = 0;
    Updater updater_;
    std::optional<LastPress> last_press_;
    std::vector<StepResult> results_;
};

}  // namespace stillclick
