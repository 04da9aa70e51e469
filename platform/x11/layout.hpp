#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "platform/x11/connection.hpp"

namespace stillclick::x11 {

/// The keys to hold for one symbol: modifiers, and then the key itself.
using Stroke = std::vector<xcb_keycode_t>;

/// Symbols for keys that have none. No symbol leaves the key empty again.
using Loans = std::map<xcb_keycode_t, xcb_keysym_t>;

/// Which keys give which symbols, in the keyboard's present group and with Caps Lock off.
struct Layout {
    std::map<xcb_keysym_t, Stroke> strokes;
    std::vector<xcb_keycode_t> empty_keys;
};

struct KeyboardState {
    uint8_t group = 0;
    uint8_t locks = 0;  ///< the locked modifiers
};

/// Turns on the XKB extension for the connection, and returns the type of its events, which tell of a new layout.
uint8_t use_xkb(const Connection& connection);

KeyboardState read_state(const Connection& connection);
void set_locks(const Connection& connection, uint8_t which, bool on);

/// `lent` are the keys that count although they lie outside the main block.
Layout read_layout(const Connection& connection, uint8_t group, const std::vector<xcb_keycode_t>& lent);

/// Changes the keys in one request, since every program on the screen reads its keymap again after each.
void remap(const Connection& connection, const Loans& loans);

/// The symbol that types a character. Throws UsageError if there is none.
xcb_keysym_t symbol_for(char32_t character);
/// The symbol for a key as a Chord names it.
xcb_keysym_t symbol_for(std::string_view name);

}  // namespace stillclick::x11
