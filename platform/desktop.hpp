#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/time.hpp"
#include "platform/scene.hpp"
#include "schema/keys.hpp"

namespace stillclick {

// Every wait here ends early once stop_requested() (platform/stop.hpp). A lost connection throws MachineError.

class Clock {
public:
    virtual ~Clock() = default;
    virtual Instant now() const = 0;
};

class Screen {
public:
    virtual ~Screen() = default;
    /// The screen with all that was drawn before this call. It reads only the pixels that may have changed.
    virtual Scene look() = 0;
    /// Waits until the app's pixels, any window or the focus may differ from the last look, or the app has ended.
    /// False at the deadline.
    virtual bool wait_for_change(Instant deadline) = 0;
    /// Runs `act` while no other program can draw, or move, open or close a window, where the platform allows that.
    /// In it only look() and the sending calls of Input may be used.
    virtual void frozen(const std::function<void()>& act) = 0;
    /// Whether it does. If not, the screen may yet change between the last look and the input.
    virtual bool can_freeze() const { return true; }
    /// If not, a scene has one window, of the kind `screen`.
    virtual bool lists_windows() const { return true; }
};

/// Raw input. The destructor lets go of every key and button that is still held, and puts the keyboard back as it was.
class Input {
public:
    virtual ~Input() = default;
    virtual void move(Point to) = 0;
    virtual void button(Button button, bool down) = 0;
    /// Right and down are positive.
    virtual void wheel(Point notches) = 0;
    /// Makes the keyboard able to send the start of the text, whatever its layout and locks, and says how many
    /// characters that is. 0 if the app has not yet handled the earlier ones by the deadline. Sends no input.
    virtual size_t prepare(std::u32string_view text, Instant deadline) = 0;
    /// Sends characters that were prepared. A line feed is Enter.
    virtual void type(std::u32string_view text) = 0;
    /// Whether this character may fail to arrive, without a word from the platform.
    virtual bool may_drop(char32_t /*character*/) const { return false; }
    /// A key as a Chord names it. One that is a character must have been prepared.
    virtual void key(std::string_view name, bool down) = 0;
    /// Waits until all that was sent has been handed to a window, which a window manager may hold up.
    virtual bool delivered(Instant deadline) = 0;
};

enum class Answer { yes, no, unknown };

class Windows {
public:
    virtual ~Windows() = default;
    /// Asks for the window to be raised and given the focus.
    virtual void bring_forward(WindowId window) = 0;
    /// Asks it to close, as the button on its frame does.
    virtual void close(WindowId window) = 0;
    /// Waits until the window's program has handled the input delivered so far. `no` if it has not by the deadline;
    /// `unknown`, at once, if it is not known to answer or the window is gone. Handled does not mean painted.
    virtual Answer caught_up(WindowId window, Instant deadline) = 0;
    /// Whether a program takes every click for itself, as it does while it has a menu or a list open.
    virtual bool is_pointer_grabbed() { return false; }
};

class Clipboard {
public:
    virtual ~Clipboard() = default;
    /// The text in the clipboard or, with `selection`, that a middle click would paste. Any thread may ask.
    virtual std::optional<std::string> text(bool selection, Instant deadline) = 0;
    /// Offers the text, runs `paste`, and waits until the app has taken it; then the clipboard gets back what it held.
    /// False if nothing took the text by the deadline.
    virtual bool lend(const std::string& text, const std::function<void()>& paste, Instant deadline) = 0;
};

/// The program under test, with every process that it starts.
class App {
public:
    virtual ~App() = default;
    /// Once all of it has ended, how: "exited with status 70".
    virtual std::optional<std::string> ended() = 0;
    /// Whether it has ended by a signal or with a status other than 0, as far as that is known.
    virtual bool crashed() { return false; }
    virtual bool owns(int process) = 0;
    /// Whether any of it is running, or waiting for a processor or a disk, as far as that is known.
    virtual bool busy() { return false; }
    /// The end of what it has written to standard output and error.
    virtual std::string output() = 0;
};

class Widgets;

/// One app on one screen. A back end leaves null what it lacks.
struct Desktop {
    Clock& clock;
    Screen& screen;
    Input& input;
    App& app;
    Windows* windows = nullptr;
    Widgets* widgets = nullptr;
    Clipboard* clipboard = nullptr;
};

}  // namespace stillclick
