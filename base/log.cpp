#include "base/log.hpp"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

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
    logger().log(levels.at(static_cast<size_t>(level)), message);
}

}  // namespace stillclick::log
