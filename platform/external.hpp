#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "base/time.hpp"
#include "platform/environment.hpp"

namespace stillclick {

/// A command that a script names. No shell reads it, and its standard input is empty.
struct External {
    std::vector<std::string> command;
    Environment environment;       ///< all that it gets; see Session::environment()
    std::filesystem::path folder;  ///< its working folder; this process's if empty
    Duration timeout = 10s;
    bool stoppable = true;  ///< by stop_requested(); cleaning up is not
};

struct Completed {
    std::optional<int> status;  ///< absent if the deadline or a signal ended it
    std::string ending;         ///< for people: `exited with status 1`, `did not end within 10s`
    std::string output;         ///< the last MiB of its standard output, as UTF-8
    bool cut = false;           ///< there was more output than that
    std::string errors;         ///< the last of its standard error
    /// What it left running, such as a server, is ended when the last copy of this is gone.
    std::shared_ptr<void> leftovers;

    bool succeeded() const { return status == 0; }
};

/// Waits until the command ends, or ends it at its deadline. Any thread may call this. Throws UsageError if it cannot
/// be started, and Stopped.
Completed run_external(const External& external);

}  // namespace stillclick
