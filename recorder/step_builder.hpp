#pragma once

#include "perception/locator/effects.hpp"
#include "recorder/draft.hpp"
#include "recorder/indicators.hpp"
#include "recorder/pointing.hpp"
#include "recorder/record.hpp"

namespace stillclick {

/// The text of a `type` or a `fill`.
Template* typed_by(Action& action);

/// Writes episodes down as steps.
class StepBuilder {
public:
    StepBuilder(const RecordOptions& options, Reader& reader);

    /// Gives the step before its effect, adds the gesture's steps, and tells on_progress if the script has changed.
    void take(const Episode& episode);
    const Script& script() const { return script_; }

    // dictated_steps.cpp: a step may also be written down before its input, for a player to carry out. The episode then
    // has one frame, the one that the step is meant for. Each proposal ends in confirm() or withdraw(), unless it
    // gives false, which means that there was nothing to write.

    /// Takes a click, a drag or a turn of the wheel. With `text`, the field that is clicked gets it in place of its
    /// own.
    bool propose_gesture(const Episode& episode, const std::optional<Template>& text = {});
    bool propose_keys(const Episode& episode, const Action& action);
    /// A check on what is at the gesture's point.
    bool propose_check(const Episode& episode);
    /// The step was played, and had ended by then.
    void confirm(Instant ended);
    void withdraw(const Episode& episode);

    /// Adds a check that has held. `mark` is where the frame seems to show its text, if `window` is given.
    void note_check(const Episode& episode, const Check& check, const Window* window, const Rect& mark);
    void add_secret(const std::string& name, const std::string& value);
    /// Makes the text of the last step, which turned out to be masked, a secret, and gives that variable's name.
    std::string conceal_typed(const std::string& text);
    /// Looks for the account in the episode's last frame, and gives its best place if that is showing.
    std::optional<Account> shown_account(const Episode& episode);

private:
    /// The last step, while its effect is still open.
    struct Open {
        SharedObservation before;
        Instant ended;
        Rect place;  ///< on the screen: where the pointer may stay without having moved on
        std::string typed;
        std::optional<Match> toggled;
        SharedObservation unhovered;
        bool is_in_text = false;       ///< the pointer acted in an editor
        bool selects = false;          ///< it only moves the caret or the selection
        bool presses = false;          ///< a person pressed a button
        bool is_on_open_menu = false;  ///< on the title of one that the pointer has opened by coming there
        std::optional<Description> target;
        std::optional<Name> dropped_on;
        bool is_over = false;          ///< an input has followed it that became no step
        bool began_early = false;      ///< the app was still answering the step before
        bool ended_early = false;      ///< or this one, when the next came
        bool may_answer_late = false;  ///< it pressed a button, and the next came before any answer
    };

    // step_builder.cpp: what all steps share.
    Draft& begin_step(const Episode& episode, Action action, const SharedObservation& frame, const Window& window,
                      Open open);
    void add_distinction(const Episode& episode, Draft& draft, const Observation& frame, const Window& window);
    void add_context(const Episode& episode, Draft& draft, const Observation& frame, const Window& window);
    void keep(Draft& draft, const Description& description);
    /// The same for a target of the step, as the step spells it, in the step's own screenshot.
    void note(Draft& draft, const Target& target, const Description& description);
    Draft::Line line_for(const Check& check, WindowId window, const std::optional<Name>& name);
    void publish(const Episode& episode);
    Instant since() const { return open_ ? open_->ended : Instant{}; }

    // outcomes.cpp
    void close_step(const Episode& episode, Instant until);
    void learn_indicators(const Episode& episode, const Observation& after);
    void add_place_of_drop(const Episode& episode, const SharedObservation& outcome, Draft& draft);
    bool would_recur(const Effect& effect, const Episode& episode, const SharedObservation& outcome, Instant until);

    // pointer_steps.cpp
    void add(const Episode& episode, const Clicked& clicked);
    void add(const Episode& episode, const Dragged& dragged);
    void add(const Episode& episode, const Scrolled& scrolled);
    bool is_ignored(const Episode& episode, const Pointing& pointing);
    std::optional<Description> drop_target(const Episode& episode, const Pointing& from, Point to);
    void add_click(const Episode& episode, const Clicked& clicked, Instant began, Instant ended);
    void add_hovers(const Episode& episode, const Pointing& revealed, int depth = 0);
    Draft& add_pointer_step(const Episode& episode, const Pointing& pointing, Instant ended,
                            const std::function<Action(Target)>& action);

    // check_steps.cpp
    void add_check(const Episode& episode, Point point);

    // dictated_steps.cpp
    bool propose(const Episode& episode, const std::function<void()>& write);

    // key_steps.cpp
    void add(const Episode& episode, const Typed& typed);
    void add(const Episode& episode, const Pressed& pressed);
    void add(const Episode& episode, const CloseRequested& close);
    void add_text(const Episode& episode, const Typed& typed, const std::optional<Chord>& paste);
    bool add_click_that_pasted(const Episode& episode, const Clicked& clicked);
    bool continues_typing(const Window& window, const std::string& text, bool secret);
    Draft* add_key_step(const Episode& episode, Action action, Instant began, Instant ended);
    std::optional<Description> field_at(const Episode& episode, const Observation& frame, WindowId window,
                                        const Rect& echo);
    Template secret_for(const std::string& value);

    const RecordOptions& options_;
    Reader& reader_;
    Namer namer_;
    PictureCollector pictures_;
    std::optional<AccountFinder> account_;
    std::vector<Draft> drafts_;
    std::optional<Open> open_;
    std::set<std::string> titles_;  ///< that the script has named so far
    std::map<WindowId, SharedTree> without_dialog_;
    Indicators indicators_;

    struct Field {
        WindowId window = 0;
        Rect box;
        std::string caption;
    };
    Field field_;                                               ///< that was last clicked or typed in
    std::vector<std::pair<std::string, std::string>> secrets_;  ///< names and values
    Script script_;

    /// How things stood before the last proposal.
    struct Bookmark {
        size_t steps = 0;
        std::optional<Open> open;
        std::set<std::string> titles;
        Field field;
    };
    Bookmark bookmark_;
};

}  // namespace stillclick
