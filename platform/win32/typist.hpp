#pragma once

#include "platform/input_tap.hpp"
#include "platform/win32/api.hpp"

namespace stillclick::win32 {

/// A key that went down, as a hook hears it.
struct Keystroke {
    UINT key = 0;
    UINT scan = 0;  ///< for VK_PACKET, a UTF-16 unit that a program or the touch keyboard typed
    Modifiers held;
    bool caps_lock = false;
    HKL layout = nullptr;
};

/// Turns strokes into what they write or do, through the layout and its dead keys.
class Typist {
public:
    std::optional<KeyPressed> feed(Keystroke stroke);

private:
    std::optional<KeyPressed> unit(wchar_t next);

    std::wstring first_half_;  ///< of a surrogate pair
    std::u32string accent_;    ///< of a dead key
};

/// What a dead key and the next key write.
std::string accented(char32_t accent, const std::u32string& next);

}  // namespace stillclick::win32
