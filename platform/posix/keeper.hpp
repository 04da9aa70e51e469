#pragma once

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "platform/common/ring.hpp"
#include "platform/environment.hpp"
#include "platform/posix/orders.hpp"

namespace stillclick::posix {

struct Launch {
    std::vector<std::string> command;
    Environment environment;
    std::filesystem::path folder;  ///< to start in; this process's if empty
    bool answers = false;          ///< its standard output is kept apart from its standard error
    bool announces = false;        ///< gets a descriptor 3 on which to say that it is ready
    Duration grace = 1s;           ///< between SIGTERM and SIGKILL
    int hold = -1;                 ///< stays open until all of the program is gone; see LastWill::hold
};

struct KeeperReport : common::Transcript {
    std::atomic<int> status = 0;  ///< of the first process, as waitpid gives it
};

struct KeeperLines {
    int lifeline;  ///< its closing ends the program
    int failure;   ///< gets errno if the program cannot be started, and is closed if it can
    int announcements;
    int first_end;  ///< is closed once the first process has ended and its output is in the report
};

/// `report` is the descriptor of a Shared<KeeperReport>.
Orders keeper_orders(const Launch& launch, const KeeperLines& lines, int report);

/// The job of a keeper process: starts the program, adopts its orphans, and returns once all of them are gone.
void keep(Orders& orders);

}  // namespace stillclick::posix
