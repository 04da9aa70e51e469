#pragma once

#include "perception/elements/observer.hpp"
#include "recorder/episode.hpp"

namespace stillclick {

/// Watches the screen and the person's input, keeps what concerns the app, and cuts it into episodes. It does nothing
/// slow, so that it misses no frame.
class Listener {
public:
    Listener(Desktop desktop, InputTap& tap, Observer& observer, std::function<void(Episode)> hand_on);

    /// Waits briefly for something to happen, and takes it in.
    void listen();
    /// Lets the app finish answering the last gesture, and hands on all that is left.
    void finish();
    /// The same without the screen.
    void hand_on_the_rest();

private:
    void look();
    void hear(const InputEvent& event);
    void toggle_pause(Instant at);
    bool is_for_the_app(const InputEvent& event);
    void collect();
    void release(Instant echo_until);
    void report_progress(bool forced);
    void request_trees();
    Episode episode(Instant effects_until);

    Desktop desktop_;
    InputTap& tap_;
    Observer& observer_;
    std::function<void(Episode)> hand_on_;
    Gestures gestures_;
    Timeline timeline_;
    LiveAreas live_;
    TreeWatcher trees_;

    std::optional<Gesture> held_back_;                            ///< text waits for its echo
    std::map<Instant, decltype(Episode::clipboard)> clipboards_;  ///< by the time of the input that may have pasted
    Instant last_gesture_;
    Instant last_input_;
    Instant last_key_;
    Instant turned_away_ = Instant::max();  ///< when, since then, the person used the window manager
    Instant reported_;
    bool paused_ = false;
    struct TreeAge {
        Instant changed;
        Instant asked;
    };
    std::map<WindowId, TreeAge> tree_ages_;
};

}  // namespace stillclick
