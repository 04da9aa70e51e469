#pragma once

#include <optional>
#include <vector>

#include "platform/win32/stack.hpp"

namespace stillclick::win32 {

/// Throws MachineError while the screen is locked, or shows a prompt of User Account Control.
void require_input_desktop();

/// A coordinate as SendInput takes it, where 65536 spans the virtual screen. It is the middle of the pixel, which no
/// rounding moves to another.
constexpr LONG absolute_coordinate(int pixel, int extent) { return (pixel * int64_t{65536} + 32768) / extent; }

/// All input goes through here. Just before it does, Windows is asked which window would get each press, and unless
/// that is the app's and may take it, nothing is sent and MachineError is thrown: SendInput itself does not tell.
class Gate {
public:
    explicit Gate(Ownership ours) : ours_(std::move(ours)) {}
    /// Lets go of all that is held.
    ~Gate();
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;

    void move(Point to);
    /// `down` and `up` are the button's flags for SendInput.
    void button(DWORD down, DWORD up, bool pressed);
    void wheel(DWORD axis, int amount);
    void key(const KEYBDINPUT& stroke, bool pressed);

    /// Sends the input of `act` in one piece when it returns, so that a person's cannot come between, or none of it.
    void together(const std::function<void()>& act);

    /// Gives a person a moment to let go of modifiers and buttons, which would change what the input means.
    void await_free_hands() const;

private:
    struct Event {
        enum class Kind { move, pointer_press, key_press, release };
        Kind kind;
        INPUT input;
        std::optional<INPUT> undo;  ///< of a press that is held
        POINT at{};                 ///< of the pointer, in Windows' coordinates
    };

    Event pointer_event(Event::Kind kind, DWORD flags, int amount = 0) const;
    void add(const Event& event);
    void send();
    void check(const std::vector<Event>& events) const;
    bool is_ours(HWND window) const;
    void check_receiver(HWND window, std::string_view input) const;
    std::optional<std::string> held_by_person() const;

    Ownership ours_;
    std::optional<Point> aim_;  ///< of the last move
    bool gathering_ = false;
    std::vector<Event> waiting_;
    std::vector<INPUT> releases_;  ///< for what is held
};

}  // namespace stillclick::win32
