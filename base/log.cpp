#include "base/log.hpp"

#include <fmt/format.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <algorithm>
#include "base/text.hpp"

namespace stillclick::log {
namespace {

spdlog::logger& logger() {
    static const auto instance = [] {
        auto made = spdlog::stderr_color_mt("stillclick");
        made->set_pattern("%^%l%$: %v");
        return made;
    }();
    return *instance;
}

}  // namespace

void set_verbose(bool on) {
    logger().set_level(on ? spdlog::level::debug : spdlog::level::info);
    if (on) logger().set_pattern("%M:%S.%f %^%l%$: %v");
}

bool verbose() { return logger().should_log(spdlog::level::debug); }

void write(Level level, std::string_view message) {
    constexpr std::array levels{spdlog::level::debug, spdlog::level::warn, spdlog::level::err};
    // A tab stays one column wide, since an error may point into a line of a script.
    std::string spaced(message);
    std::ranges::replace(spaced, '\t', ' ');
    logger().log(levels.at(static_cast<size_t>(level)), "{}", fmt::join(printable_lines(spaced), "\n"));
}

}  // namespace stillclick::log
