#pragma once

#include "schema/keys.hpp"

namespace stillclick {

// What a person says to the recorder itself. The session keeps these chords from the app.

inline const Chord pause_hotkey{{.ctrl = true, .shift = true}, "f8"};
inline const Chord check_hotkey{{.ctrl = true, .shift = true}, "f9"};

}  // namespace stillclick
