#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"
#include "base/time.hpp"

namespace stillclick {

/// `8.6 ms`, `31 ms`, `3.4 s`
std::string elapsed(Duration duration);

/// `1 run`, `2 runs`
std::string counted(size_t count, std::string_view noun);

}  // namespace stillclick
