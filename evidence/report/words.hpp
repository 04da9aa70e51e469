#pragma once

#include <string>
#include <string_view>

#include "base/time.hpp"

namespace stillclick {

/// Text from a screen or an app must not steer the terminal.
std::string printable(std::string_view text);

/// `8.6 ms`, `31 ms`, `3.4 s`
std::string elapsed(Duration duration);

/// `1 run`, `2 runs`
std::string counted(size_t count, std::string_view noun);

}  // namespace stillclick
