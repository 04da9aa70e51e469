#pragma once

#include "evidence/store/steps.hpp"

namespace stillclick {

/// A small database beside the store, in which one run commits each step before it acts. SQLite lets one connection
/// write at a time, so in the store itself an intent would queue behind pictures and behind other processes.
///
/// It is locked for as long as it is open. The system frees the lock when the process dies, which is how a run that
/// was killed is told from one that is going on.
class IntentLog {
public:
    /// Opens the run's log, or makes it. Throws LockedDatabase if it is open elsewhere.
    IntentLog(const std::filesystem::path& store, std::string_view uid);

    static std::filesystem::path file_of(const std::filesystem::path& store, std::string_view uid);

    /// Removes the logs of all but the open runs. The caller holds a transaction, so no run is just beginning.
    static void sweep(Database& store);
    static void remove(const std::filesystem::path& store, std::string_view uid);

    void note(const StepState& state, const StepResult& step) { save_summary(database_, state, step); }

    /// Copies the steps that are not yet final in the store.
    void copy_to(Database& store);

private:
    Database database_;
};

}  // namespace stillclick
