#pragma once

#include "perception/elements/observation.hpp"

namespace stillclick {

/// Whether the window shows that a character was typed between the two observations: text has changed beside a caret,
/// or has grown. A clock does neither.
bool shows_typing(const Observation& before, const Observation& now, WindowId window);

}  // namespace stillclick
