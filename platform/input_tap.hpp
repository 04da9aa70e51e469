#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "base/geometry.hpp"
#include "base/time.hpp"
#include "platform/scene.hpp"
#include "schema/keys.hpp"

namespace stillclick {

struct PointerMoved {
    Point to;
};

struct ButtonChanged {
    Point at;
    Button button = Button::left;
    bool down = false;
    Modifiers modifiers;
};

struct WheelTurned {
    Point at;
    Point notches;  ///< right and down are positive
    Modifiers modifiers;
};

/// A key went down or repeated. Modifiers, locks, dead keys and keys that an input method took give no event of their
/// own; the text that comes of them does, with an empty chord.
struct KeyPressed {
    Chord chord;       ///< without the modifiers that only chose the character, but with shift for a letter
    std::string text;  ///< what it writes; empty for enter, tab and chords with ctrl, alt or super
    /// For text from an input method, when the first key for it went down. From then on the screen may show a draft.
    std::optional<Instant> begun;
};

/// The window manager has asked the window to close, for its frame's button or a chord.
struct CloseRequested {
    WindowId window = 0;
};

struct InputEvent {
    Instant at;  ///< when it happened, not when it was read
    std::variant<PointerMoved, ButtonChanged, WheelTurned, KeyPressed, CloseRequested> what;
};

/// Hears a person's input to any program on the screen, without holding it up.
class InputTap {
public:
    virtual ~InputTap() = default;
    /// The events since the last call, in order. Does not wait.
    virtual std::vector<InputEvent> take() = 0;
    /// The time of the earliest input that was heard but not yet given out. While an input method runs, input is held
    /// back until it is known what becomes of it: mostly for milliseconds, and for a second in a widget that bypasses
    /// it.
    virtual std::optional<Instant> holding_since() { return std::nullopt; }
};

}  // namespace stillclick
