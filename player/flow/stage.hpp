#pragma once

#include "perception/elements/observer.hpp"
#include "perception/locator/labels.hpp"
#include "platform/external.hpp"
#include "player/actions/stoppable_input.hpp"
#include "player/flow/call.hpp"

namespace stillclick {

/// How hard one round of a wait looks.
enum class Effort {
    shapes,   ///< pixels and recorded glyphs only
    meaning,  ///< accessibility and OCR as well
    last,     ///< and, the time being up, whatever it takes to explain the failure
};

/// Why a wait goes on.
struct NotYet {
    Failure failure;
    std::optional<Instant> retry_at;  ///< when to look again even if nothing changes
    bool hopeless = false;
};

/// One round of a wait.
struct Round {
    SharedObservation seen;
    Effort effort;
};

/// The label of a button, as it was when found at rest.
struct RestingLabel {
    WindowId window = 0;
    Rect box;
    Colour colour;
};

/// The app as a replay sees it, and the one loop in which a replay waits for it.
class Stage {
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

    /// Nothing while the effort is `shapes`. They serve as long as the round does.
    std::optional<Senses> senses(const Round& round, const Window& window);
    const std::vector<Widget>& widgets(const Observation& seen, const Window& window);

    Instant now() const { return desktop.clock.now(); }

    StoppableInput input;
    Desktop desktop;  ///< with that input
    Observer observer;
    Reader reader;
    External outside;                  ///< how commands are run, and where files are looked for
    bool in_new_look = false;          ///< the last target was not found by its recorded glyphs
    bool thinks_at_once = false;       ///< there is no point in waiting for recorded glyphs before reading
    std::deque<RestingLabel> resting;  ///< of the latest targets

private:
    [[noreturn]] void give_up(Failure failure, const Observation& seen);

    struct Tree {
        SharedView view;
        std::vector<Widget> widgets;
    };
    std::map<WindowId, Tree> trees_;
};

inline const Senses* pointer_to(const std::optional<Senses>& senses) { return senses ? &*senses : nullptr; }

}  // namespace stillclick
