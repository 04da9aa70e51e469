#pragma once

#include "recorder/episode.hpp"

namespace stillclick {

/// What came of text that was typed or pasted.
struct Echo {
    enum class Kind {
        text,      ///< the app shows it
        commands,  ///< each key visibly did something else
        secret,    ///< it is masked, or there is no proof of either of the others
    };
    Kind kind;
    Rect place;            ///< where the window shows it, if it does
    bool is_sure = false;  ///< the text was read there, or its mask seen
};

/// Judges the keys by the window's frames from the first key up to `until`. Pasted text has no keys.
Echo judge_echo(const Episode& episode, WindowId window, const Typed& typed, Instant until, Reader& reader);

}  // namespace stillclick
