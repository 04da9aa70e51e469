#pragma once

#include "perception/elements/observer.hpp"
#include "perception/guards/round.hpp"
#include "platform/patience.hpp"
#include "player/actions/stoppable_input.hpp"
#include "player/flow/call.hpp"

namespace stillclick {

/// Why a wait goes on.
struct NotYet {
    Failure failure;
    std::optional<Instant> retry_at;  ///< when to look again even if nothing changes
    bool hopeless = false;
};

Failure failure_of(const ScreenFrozen& frozen);

/// The label of a button, as it was when found at rest.
struct RestingLabel {
    WindowId window = 0;
    Rect box;
    Colour colour;
};

struct LastInput {
    Instant at;
    bool typed = false;
    bool verified = false;      ///< its step has seen its effect
    WindowId with_context = 0;  ///< the window that it went to, if that was or had a dialog
};

/// The app as a replay sees it, and the one loop in which a replay waits for it.
class Stage : public Sensors {
public:
    explicit Stage(Desktop on);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    /// Observes and tries again, woken by changes, until the attempt has no objection. Throws StepFailed at the
    /// deadline or when the app has gone, and Stopped.
    void until(Call& call, const std::function<std::optional<NotYet>(const Round&)>& attempt);

    /// Gives the app time to paint: until it has changed and been still for a moment, or has not changed for
    /// `patience`.
    void settle(Duration patience);

    /// Lets this much time pass. Throws Stopped.
    void pause(Duration time);

    Reader& text_reader() override { return reader; }
    const ElementTree& tree(const Observation& seen, const Window& window) override {
        return *shared_tree(seen, window);
    }
    const SharedTree& shared_tree(const Observation& seen, const Window& window);

    Instant now() const { return desktop.clock.now(); }

    StoppableInput input;
    Desktop desktop;  ///< with that input
    Observer observer;
    Reader reader;
    std::optional<LastInput> last_input;
    bool in_new_look = false;          ///< the last target was not found by its recorded glyphs
    bool thinks_at_once = false;       ///< there is no point in waiting for recorded glyphs before reading
    std::deque<RestingLabel> resting;  ///< of the latest targets

private:
    void keep_trying(Call& call, const std::function<std::optional<NotYet>(const Round&)>& attempt);
    void checkpoint() const;
    [[noreturn]] void give_up(Failure failure, const Observation& seen);

    struct Tree {
        SharedView view;
        SharedTree elements;
        Instant expires;
    };
    std::map<WindowId, Tree> trees_;
    const Call* waiting_for_ = nullptr;
    std::optional<Instant> tree_expiry_;  ///< the first of those that the round in hand has used
};

}  // namespace stillclick
