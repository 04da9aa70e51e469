#pragma once

#include "support/fixture.hpp"
#include "support/hand.hpp"

namespace stillclick::testing {

/// Starts "ibus" or "fcitx" with pinyin switched on, and points the toolkits at `module`.
void start_input_method(Desk& desk, const std::string& name, const std::string& module);

/// A toolkit connects to the input method in its own time, and until then keys come out as they are.
void type_until_converted(Hand& hand, const Fixture& form);

}  // namespace stillclick::testing
