#pragma once

#include <optional>

#include "platform/win32/api.hpp"

namespace stillclick::win32 {

/// The virtual key that a Chord calls by this name, unless it is a character.
std::optional<UINT> key_named(std::string_view name);

/// The other way round; empty for a key that has no name.
std::string name_of_key(UINT key);

/// Each thread has its own, and keys go to that of the window with the focus.
HKL foreground_layout();

/// For SendInput. It has the scan code too, which browsers and remote desktops go by.
KEYBDINPUT stroke_of(UINT key);

}  // namespace stillclick::win32
