#pragma once

#include <array>
#include <atomic>
#include <string>
#include <vector>

#include "platform/environment.hpp"
#include "schema/time.hpp"

namespace stillclick::posix {

struct Launch {
    std::vector<std::string> command;
    Environment environment;
    bool announces = false;  ///< gets a descriptor 3 on which to say that it is ready
    Duration grace = 1s;     ///< between SIGTERM and SIGKILL
    int hold = -1;           ///< stays open until all of the program is gone; see LastWill::hold
};

struct KeeperReport {
    std::atomic<int> status = 0;  ///< of the first process, as waitpid gives it
    std::atomic<size_t> written = 0;
    std::array<char, 16384> output{};  ///< a ring that holds the last of what was written
};

struct KeeperLines {
    int lifeline;  ///< its closing ends the program
    int failure;   ///< gets errno if the program cannot be started, and is closed if it can
    int announcements;
};

/// The work of a keeper process: starts the program, adopts its orphans, and returns once all of them are gone.
void keep(const Launch& launch, const KeeperLines& lines, KeeperReport& report);

}  // namespace stillclick::posix
