#pragma once

#include "platform/desktop.hpp"
#include "platform/external.hpp"
#include "schema/amend.hpp"
#include "schema/journal.hpp"
#include "schema/ledger.hpp"
#include "schema/pictures.hpp"

namespace stillclick {

class Stage;
struct Permit;

struct PlayOptions {
    Duration timeout = 10s;            ///< for each step
    Duration start_timeout = 60s;      ///< for the app's first window
    Variables variables;               ///< a value for each variable of the script, HOME among them
    std::vector<std::string> secrets;  ///< the variables whose values are secret
    bool update = false;               ///< collect new pictures for the steps that were re-observed
    bool accept = false;               ///< take a changed effect or baseline as the new one, and go on
    External outside;                  ///< the environment and folder of the script's commands and files
    Ledger* ledger = nullptr;          ///< needed for steps with `once`
    /// Shows a person what a `hand_over` asks of them. Empty if nobody is there.
    std::function<void(const std::string&)> ask_person;
    /// Is asked about each input that the guards have approved, and forbids it by throwing StepFailed or Stopped.
    std::function<void(const Step&, const Permit&)> veto;
    /// Gets the values of all secrets, those that were read from the screen too, however the replay ends.
    std::vector<std::string>* secret_values = nullptr;
};

struct Playback {
    RunResult result;  ///< with its status, reason, message, time and steps
    std::vector<Amendment> amendments;
    Files files;  ///< new pictures and notes for the amendments, and baselines that were accepted
};

/// Replays the script on an app that has just been started. A stop request gives the status `interrupted`.
Playback play(const Script& script, const Pictures& pictures, Desktop desktop, Journal& journal,
              const PlayOptions& options);
/// The same on a stage that goes on being used.
Playback play(const Script& script, const Pictures& pictures, Stage& stage, Journal& journal,
              const PlayOptions& options);

}  // namespace stillclick
