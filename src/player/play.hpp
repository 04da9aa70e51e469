#pragma once

#include "platform/desktop.hpp"
#include "schema/amend.hpp"
#include "schema/journal.hpp"
#include "schema/pictures.hpp"

namespace stillclick {

struct PlayOptions {
    Duration timeout = 10s;            ///< for each step
    Duration start_timeout = 60s;      ///< for the app's first window
    Variables variables;               ///< a value for each variable of the script, HOME among them
    std::vector<std::string> secrets;  ///< the variables whose values are secret
    bool update = false;               ///< collect new pictures for the steps that were re-observed
    bool accept = false;               ///< take a changed effect or baseline as the new one, and go on
};

struct Playback {
    RunResult result;  ///< with its status, reason, message, time and steps
    std::vector<Amendment> amendments;
    Files files;  ///< new pictures and notes for the amendments, and baselines that were accepted
};

/// Replays the script on an app that has just been started. A stop request gives the status `interrupted`.
Playback play(const Script& script, const Pictures& pictures, Desktop desktop, Journal& journal,
              const PlayOptions& options);

}  // namespace stillclick
