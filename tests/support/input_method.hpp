#pragma once

#include "support/desk.hpp"

namespace stillclick::testing {

/// Starts "ibus" or "fcitx" with pinyin switched on, and points the toolkits at `module`.
void start_input_method(Desk& desk, const std::string& name, const std::string& module);

}  // namespace stillclick::testing
