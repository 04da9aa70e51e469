#pragma once

#include "perception/guards/checks.hpp"
#include "perception/locator/effects.hpp"
#include "recorder/pointing.hpp"

namespace stillclick {

// Before a step is written down, the player's own guards and checks are run on the frames that it was recorded on.

/// The subject's description if the guards would let it be clicked, both before the pointer came and under it.
/// Otherwise its point in the recorded pixels.
Description proven_target(const Episode& episode, const Pointing& pointing, const Namer& namer);

/// Whether the check, which has a name, fails before the input and holds after it.
bool is_proven(const Effect& effect, const Episode& episode, const SharedObservation& before,
               const SharedObservation& after, Reader& reader);

/// Whether a replay could tell that the field has the focus.
bool shows_the_focus(const Sight& sight, const Rect& field);

/// Whether the check, taken as one of a state, holds in the later frame and not in the earlier.
bool has_come_about(const Probe& probe, const Episode& episode, const SharedObservation& before,
                    const SharedObservation& after, Reader& reader);

}  // namespace stillclick
