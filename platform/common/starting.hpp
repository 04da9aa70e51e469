#pragma once

#include <set>

#include "base/errors.hpp"
#include "platform/common/limit.hpp"
#include "platform/external.hpp"
#include "schema/pattern.hpp"

namespace stillclick::common {

/// How long to look for the window of an app to attach to, which may have been started just before.
constexpr Duration time_to_appear = 3s;

/// Of the processes that have a window with the title. Throws unless there is just one.
int the_one_showing(const Pattern& title, const std::set<int>& processes, std::string_view screen);

/// Throws UsageError for an empty command, or a folder that does not exist.
void check_startable(const std::vector<std::string>& command, const std::filesystem::path& folder);

UsageError cannot_start(const std::vector<std::string>& command, std::string_view why);

/// The rest of run_external(), once the system's own kind of program has been started.
template <class Program>
Completed await_completion(const std::shared_ptr<Program>& program, const External& external) {
    Completed completed;
    if (program->await_first({now() + external.timeout, external.stoppable})) {
        completed = {.status = program->exit_status(), .ending = program->ending(), .leftovers = program};
    } else {
        program->end();
        if (external.stoppable && stop_requested()) throw Stopped();
        completed.ending = "did not end within " + spelled(external.timeout);
    }
    completed.output = program->answer().text();
    completed.cut = program->answer().overflowed();
    completed.errors = program->output();
    return completed;
}

}  // namespace stillclick::common
