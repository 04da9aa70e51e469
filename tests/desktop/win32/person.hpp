#pragma once

#include "base/text.hpp"
#include "platform/win32/input.hpp"
#include "support/desk.hpp"

namespace stillclick::testing {

/// A person at the desk, whose input goes to any window. The pauses are part of the input that a recorder gets.
class Person {
public:
    void move(Point to) {
        input.move(to);
        pause();
    }

    void click(Point at) {
        move(at);
        input.button(Button::left, true);
        Sleep(40);
        input.button(Button::left, false);
        pause();
    }

    void type(const std::string& text) {
        for (const char32_t character : to_utf32(text)) {
            input.type({&character, 1});
            Sleep(40);
        }
        pause();
    }

    void press(const std::string& spelled) {
        const Chord chord = Chord::parse(spelled);
        for (const std::string& key : chord.modifiers.keys()) input.key(key, true);
        input.key(chord.key, true);
        input.key(chord.key, false);
        for (const std::string& key : chord.modifiers.keys()) input.key(key, false);
        pause();
    }

    win32::Gate gate{[](int) { return true; }};
    win32::Win32Input input{gate};

private:
    static void pause() { Sleep(600); }
};

/// Waits until a window with this title has the focus.
inline HWND await_foreground(const std::string& title) {
    wait_until(title + " has the focus", [&] { return win32::title_of(GetForegroundWindow()) == title; });
    return GetForegroundWindow();
}

}  // namespace stillclick::testing
