#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace stillclick {

using Instant = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;
using namespace std::chrono_literals;

inline double milliseconds(Duration duration) { return std::chrono::duration<double, std::milli>(duration).count(); }

/// Reads `500ms`, `1.5s`, `2m` or `1h`. Throws UsageError.
Duration parse_duration(std::string_view text);
/// As parse_duration() reads it.
std::string spelled(Duration duration);

}  // namespace stillclick
