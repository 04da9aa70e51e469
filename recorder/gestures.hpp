#pragma once

#include <optional>

#include "platform/input_tap.hpp"

namespace stillclick {

struct Clicked {
    Point at;
    Button button = Button::left;
    int count = 1;
    Modifiers modifiers;
    Duration hold{};  ///< of a long press
};

struct Dragged {
    Point from;
    Point to;
    Button button = Button::left;
    Modifiers modifiers;
    std::vector<Point> corners;  ///< of the path between
};

using Scrolled = WheelTurned;

struct Keystroke {
    Instant at;
    KeyPressed key;
};

/// A run of keys that write text.
struct Typed {
    std::vector<Keystroke> keys;  ///< backspaces among them
    std::string text;             ///< what is left after those
};

struct Pressed {
    Chord chord;
    int times = 1;
    bool held = false;  ///< those are the repeats of one press
};

/// Whether these are one key that was held down: after a delay, it repeats faster than a finger can.
bool is_held(const std::vector<Keystroke>& keys);

/// To a tenth of a second, as a script spells it.
inline Duration rounded(Duration time) { return std::chrono::round<std::chrono::duration<int64_t, std::deci>>(time); }

struct Gesture {
    Instant began;
    Instant ended;
    std::variant<Clicked, Dragged, Scrolled, Typed, Pressed, CloseRequested> what;
};

/// Turns input events into gestures. A gesture is complete once no further event could belong to it.
class Gestures {
public:
    void feed(const InputEvent& event);
    /// Tells it that there has been no event up to this time.
    void advance(Instant now);
    /// Completes the gesture in hand.
    void flush();

    std::vector<Gesture> take();
    /// When the gesture in hand began, if there is one.
    std::optional<Instant> in_hand_since() const;

private:
    void on(Instant at, const PointerMoved& event);
    void on(Instant at, const ButtonChanged& event);
    void on(Instant at, const WheelTurned& event);
    void on(Instant at, const KeyPressed& event);
    void on(Instant at, const CloseRequested& event);
    void release(Instant at, const ButtonChanged& event);
    void begin(Gesture gesture);

    template <class Kind>
    Kind* in_hand() {
        return open_ ? std::get_if<Kind>(&open_->what) : nullptr;
    }

    struct Press {
        Instant at;
        ButtonChanged event;
        std::vector<Point> path;
    };
    std::optional<Press> held_;
    std::optional<Gesture> open_;
    std::vector<Keystroke> repeats_;  ///< of the key that is in hand
    std::vector<Gesture> complete_;
};

}  // namespace stillclick
