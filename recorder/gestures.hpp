#pragma once

#include <optional>

#include "platform/input_tap.hpp"

namespace stillclick {

struct Clicked {
    Point at;
    Button button = Button::left;
    int count = 1;
    Modifiers modifiers;
};

struct Dragged {
    Point from;
    Point to;
    Button button = Button::left;
    Modifiers modifiers;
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
};

struct Gesture {
    Instant began;
    Instant ended;
    std::variant<Clicked, Dragged, Scrolled, Typed, Pressed> what;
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
    void release(Instant at, const ButtonChanged& event);
    void begin(Gesture gesture);

    template <class Kind>
    Kind* in_hand() {
        return open_ ? std::get_if<Kind>(&open_->what) : nullptr;
    }

    struct Press {
        Instant at;
        ButtonChanged event;
    };
    std::optional<Press> held_;
    std::optional<Gesture> open_;
    std::vector<Gesture> complete_;
};

}  // namespace stillclick
