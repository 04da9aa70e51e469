#pragma once

#include "recorder/episode.hpp"

namespace stillclick {

/// The frame that shows what came of a gesture that was made on `before`. It is the last before `until` in which the
/// person has not yet turned away or, where a message has faded by then, one that still shows the message.
SharedObservation outcome_frame(const Episode& episode, const Observation& before, Instant ended, Instant until);

}  // namespace stillclick
