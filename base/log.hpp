#pragma once

#include <fmt/core.h>

#include <string_view>

/// Diagnostics on standard error. This header spares its users the time that spdlog's take to compile.
namespace stillclick::log {

enum class Level { debug, warning, error };

void set_verbose(bool on);
bool verbose();
void write(Level level, std::string_view message);

template <class... Args>
void debug(fmt::format_string<Args...> format, Args&&... args) {
    if (verbose()) write(Level::debug, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
    write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace stillclick::log
