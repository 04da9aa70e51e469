#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stillclick {

enum class Button { left, middle, right };

std::string_view name_of(Button button);

struct Modifiers {
    bool ctrl = false;
    bool alt = false;
    bool shift = false;
    bool super = false;

    /// Reads `ctrl+shift`. Throws UsageError.
    static Modifiers parse(std::string_view source);
    std::string spelled() const;
    bool any() const { return ctrl || alt || shift || super; }
    /// The names of the keys that are held, in the order in which a chord spells them.
    std::vector<std::string> keys() const;
    bool operator==(const Modifiers&) const = default;
};

/// A key with the modifiers held around it. The key is one character (a letter in lower case) or one of: enter, tab,
/// space, escape, backspace, delete, insert, home, end, pageup, pagedown, left, right, up, down, menu, print, pause,
/// f1 to f24, ctrl, alt, shift, super.
struct Chord {
    Modifiers modifiers;
    std::string key;

    /// Reads `ctrl+shift+s`, in any case and with the usual other names (Return, Esc). Throws UsageError.
    static Chord parse(std::string_view source);
    std::string spelled() const;
    bool operator==(const Chord&) const = default;
};

}  // namespace stillclick
