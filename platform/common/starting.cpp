#include "platform/common/starting.hpp"

#include <fmt/core.h>

namespace stillclick::common {

int the_one_showing(const Pattern& title, const std::set<int>& processes, std::string_view screen) {
    if (stop_requested()) throw Stopped();
    if (processes.empty()) throw UsageError(fmt::format("no window on {} has the title '{}'", screen, title.source()));
    if (processes.size() > 1) {
        throw UsageError(fmt::format("windows of {} programs have the title '{}'", processes.size(), title.source()));
    }
    if (*processes.begin() == 0)
        throw MachineError(fmt::format("cannot tell which process shows '{}'", title.source()));
    return *processes.begin();
}

void check_startable(const std::vector<std::string>& command, const std::filesystem::path& folder) {
    if (command.empty()) throw UsageError("there is no program to start");
    if (!folder.empty() && !is_directory(folder)) {
        throw UsageError(
            fmt::format("cannot start '{}' in {}: there is no such folder", command.front(), folder.string()));
    }
}

UsageError cannot_start(const std::vector<std::string>& command, std::string_view why) {
    return UsageError{fmt::format("cannot start '{}': {}", command.front(), why)};
}

}  // namespace stillclick::common
