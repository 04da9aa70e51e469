#pragma once

#include <list>

#include "player/flow/claim.hpp"
#include "player/flow/secret_blanks.hpp"
#include "player/flow/updater.hpp"
#include "schema/flows.hpp"

namespace stillclick {

/// Plays the steps of one script, one at a time: observe, check, act once, verify.
class StepPlayer {
public:
    StepPlayer(const Script& script, const Pictures& pictures, Stage& stage, Journal& journal,
               const PlayOptions& options);

    /// Waits until the app has painted a window. Throws StepFailed if it never does.
    void await_start();
    /// False if a step failed. Throws Stopped.
    bool play_script();
    Playback finish();

    // For a script that is written while it is played.

    /// Plays a step that is not in the script, with the pictures as they are now. False if it failed. Throws Stopped.
    bool play_next(const Step& step);
    void add_secret(const std::string& name, const std::string& value);
    void expect_window(const Pattern& title) { windows_.learn(title); }
    /// The script's `account` has changed.
    void forget_account() { account_.reset(); }

private:
    /// How long something that need not come is waited for.
    static constexpr Duration patience = 2s;

    /// The script, or a sub-flow that is being played.
    struct Frame {
        Frame(const Pictures& all, const std::string& flow, const std::vector<Step>& own,
              const std::vector<Interruption>& pop_ups, const Variables& variables);

        std::string path;
        const std::vector<Step>& steps;
        FlowPictures pictures;
        PictureCache cache;
        Planner planner;
        std::vector<std::pair<const Interruption*, std::vector<Probe>>> interruptions;
    };

    /// One step under way. Only the script's own outermost steps have an index, and can be updated.
    struct Turn {
        const Step& step;
        const Plan& plan;
        Call& call;
        std::optional<size_t> index;
        SharedObservation before;
        Claim* claim = nullptr;
        std::vector<const Probe*> unmet;  ///< those of its `then` that have yet to hold
    };

    /// A turn that only judges a condition is no step of the run while it passes.
    enum class Report { always, unless_passed };

    // step_player.cpp: one step, up to its input.
    bool play(const Step& step, std::optional<size_t> index);
    Status take_turn(const Step& step, std::optional<size_t> index, Report report,
                     const std::function<Status(Turn&)>& work);
    Status perform(Turn& turn);
    void act(Turn& turn);
    Permit send_guarded(Turn& turn, const std::function<void(const Permit&)>& send);
    AccountGuard* account_for(const Step& step);
    bool is_secret(const Template& text) const;
    bool types_a_secret(const Action& action) const;
    Duration timeout_of(const Step& step) const { return step.timeout.value_or(options_.timeout); }
    Frame& frame() const { return *frame_; }

    // effects.cpp: after the input.
    std::vector<Precondition> await_effect(Turn& turn, const Permit& permit);
    void await_app(Turn& turn, const Permit& permit);

    // looking.cpp: steps that send nothing.
    std::optional<NotYet> may_look(Turn& turn, const Round& round);
    std::optional<NotYet> unmet(Turn& turn, const std::vector<Probe>& probes, const Round& round);
    void expect(Turn& turn);
    void read(Turn& turn, const Read& read);
    void hand_over(Turn& turn, const HandOver& hand_over);

    // conditions.cpp: whether a step is to be played.
    bool holds(Turn& turn, const std::vector<Check>& checks, Reason if_unsure, bool needs_clear_view = false);
    Status admit(Turn& turn);
    bool may_be_there(Turn& turn, Reason reason);
    void check_key(const Step& step) const;
    Status act_once(Turn& turn);

    // groups.cpp: steps that play others.
    bool play_frame();
    bool play_all(const std::vector<Step>& steps);
    bool play_group(const Step& step);
    bool run_flow(const RunFlow& run);
    bool repeat(const Step& step, const Repeat& repeat);

    // interruptions.cpp
    std::optional<NotYet> dismiss_interruption(Turn& turn, const Round& round);
    NotYet dismiss(Turn& turn, Frame& owner, const Interruption& interruption, const std::vector<Probe>& probes);
    bool all_show(const std::vector<Probe>& probes, const Round& round);

    const Script& script_;
    const Pictures& pictures_;
    Journal& journal_;
    PlayOptions options_;
    std::vector<std::string> secrets_;
    Stage& stage_;
    std::list<Frame> frames_;
    Frame* frame_;  ///< that the step in hand is from
    WindowGuard windows_;
    std::optional<AccountGuard> account_;
    bool without_account_ = false;  ///< within a group that has `account: none`
    bool dismissing_ = false;
    int dismissals_ = 0;
    SecretBlanks blanks_{stage_.reader, secrets_, options_.secret_values};
    Updater updater_;
    std::optional<LastPress> last_press_;
    std::vector<StepResult> results_;
};

}  // namespace stillclick
