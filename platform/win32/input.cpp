#include "platform/win32/input.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "platform/win32/keys.hpp"

namespace stillclick::win32 {

void Win32Input::button(Button button, bool down) {
    if (button == Button::middle) return gate_.button(MOUSEEVENTF_MIDDLEDOWN, MOUSEEVENTF_MIDDLEUP, down);
    // SendInput names the physical buttons, which are swapped for a left hand.
    const bool is_left = (button == Button::left) == (GetSystemMetrics(SM_SWAPBUTTON) == 0);
    if (is_left) return gate_.button(MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP, down);
    gate_.button(MOUSEEVENTF_RIGHTDOWN, MOUSEEVENTF_RIGHTUP, down);
}

void Win32Input::wheel(Point notches) {
    const auto turn = [&](DWORD axis, int count) {
        for (int notch = 0; notch < std::abs(count); ++notch) gate_.wheel(axis, count < 0 ? -WHEEL_DELTA : WHEEL_DELTA);
    };
    gate_.together([&] {
        turn(MOUSEEVENTF_WHEEL, -notches.y);
        turn(MOUSEEVENTF_HWHEEL, notches.x);
    });
}

void Win32Input::tap(const KEYBDINPUT& stroke) {
    gate_.key(stroke, true);
    gate_.key(stroke, false);
}

void Win32Input::type(std::u32string_view text) {
    // Dialogs and buttons heed these as keys, and not as characters.
    static const std::map<wchar_t, UINT> keys{{L'\n', VK_RETURN}, {L'\t', VK_TAB}, {L' ', VK_SPACE}};
    gate_.together([&] {
        for (const wchar_t unit : wide(to_utf8(text))) {
            tap(keys.contains(unit) ? stroke_of(keys.at(unit)) : KEYBDINPUT{0, unit, KEYEVENTF_UNICODE});
        }
    });
}

void Win32Input::key(std::string_view name, bool down) {
    const auto named = key_named(name);
    if (!named) return gate_.together([&] { character_key(name, down); });
    gate_.key(stroke_of(*named), down);
    if (down) named_down_.insert(*named);
    if (!down) named_down_.erase(*named);
}

void Win32Input::character_key(std::string_view name, bool down) {
    constexpr int needs_shift = 0x100;
    const std::wstring units = wide(name);
    const bool is_in_shortcut = std::ranges::any_of(named_down_, [](UINT key) { return key != VK_SHIFT; });
    int found = units.size() == 1 ? VkKeyScanExW(units[0], foreground_layout()) : -1;
    // Shortcuts go by virtual keys, which keep their Latin letters and digits in any layout.
    if (is_in_shortcut && name.size() == 1 && std::isalnum(name[0])) found = std::toupper(name[0]);
    if (found < 0 || found >= 2 * needs_shift) {
        if (!named_down_.empty()) throw MachineError(fmt::format("the keyboard layout has no key for \"{}\"", name));
        if (down) type(to_utf32(name));
        return;
    }
    const bool adds_shift = (found & needs_shift) && !named_down_.contains(VK_SHIFT);
    if (adds_shift && down) gate_.key(stroke_of(VK_SHIFT), true);
    gate_.key(stroke_of(found & 0xff), down);
    if (adds_shift && !down) gate_.key(stroke_of(VK_SHIFT), false);
}

}  // namespace stillclick::win32
