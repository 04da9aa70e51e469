#pragma once

#include "base/text.hpp"
#include "platform/input_tap.hpp"

namespace stillclick::common {

inline bool is_shortcut(const Modifiers& held) { return held.ctrl || held.alt || held.super; }

/// A key that gives a character. Shift only chose it, unless it is a letter or a space.
inline KeyPressed character_key(char32_t character, bool is_letter, Modifiers held) {
    const std::string text = to_utf8({&character, 1});
    held.shift = held.shift && (is_letter || character == U' ');
    return {{held, character == U' ' ? "space" : lowered(text)}, is_shortcut(held) ? "" : text};
}

}  // namespace stillclick::common
