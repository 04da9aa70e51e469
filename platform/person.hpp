#pragma once

#include <functional>

#include "schema/keys.hpp"

namespace stillclick {

/// A chord that the app does not get, whichever window has the focus.
struct Hotkey {
    Chord chord;
    /// Is called at once, on a thread of its own. It may be empty, since an InputTap hears the chord as well.
    std::function<void()> on_press;
};

/// Whether standard input is a terminal, as it is when a person has started this program.
bool started_from_terminal();

}  // namespace stillclick
