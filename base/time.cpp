#include "base/time.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "base/errors.hpp"

namespace stillclick {
namespace {

constexpr std::array<std::pair<std::string_view, Duration>, 4> units{{{"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};

}  // namespace

Duration parse_duration(std::string_view text) {
    double number = 0;
    const auto* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    std::string_view suffix = text.substr(end - text.data());
    if (suffix.starts_with(' ')) suffix.remove_prefix(1);
    for (const auto& [name, unit] : units) {
        const auto duration = number * unit;
        if (suffix == name && number > 0 && duration >= 1ms && duration <= 24h) {
            return std::chrono::round<std::chrono::milliseconds>(duration);
        }
    }
    throw UsageError(fmt::format("\"{}\" should be a time with its unit, such as 500ms, 10s or 2m, up to 24h", text));
}

std::string spelled(Duration duration) {
    for (const auto& [name, unit] : units) {
        if (duration >= unit && duration % unit == 0s) return fmt::format("{}{}", duration / unit, name);
    }
    return fmt::format("{}ms", milliseconds(duration));
}

}  // namespace stillclick
