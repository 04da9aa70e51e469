#pragma once

#include <set>

#include "platform/win32/gate.hpp"

namespace stillclick::win32 {

class Win32Input : public Input {
public:
    explicit Win32Input(Gate& gate) : gate_(gate) {}

    void move(Point to) override { gate_.move(to); }
    void button(Button button, bool down) override;
    void wheel(Point notches) override;
    /// Characters are sent as such, past the layout, the locks and any input method.
    size_t prepare(std::u32string_view text, Instant /*deadline*/) override { return text.size(); }
    void type(std::u32string_view text) override;
    void key(std::string_view name, bool down) override;
    /// Input is in its window's queue when SendInput returns.
    bool delivered(Instant /*deadline*/) override { return true; }

private:
    void tap(const KEYBDINPUT& stroke);
    void character_key(std::string_view name, bool down);

    Gate& gate_;
    std::set<UINT> named_down_;
};

}  // namespace stillclick::win32
