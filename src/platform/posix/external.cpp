#include "platform/external.hpp"

#include "platform/posix/program.hpp"
#include "platform/stop.hpp"
#include "schema/errors.hpp"

namespace stillclick {

Completed run_external(const External& external) {
    const std::shared_ptr<posix::Program> program = posix::start_named_program(
        {.command = external.command, .environment = external.environment, .folder = external.folder, .answers = true});
    Completed completed;
    if (program->await_first({posix::now() + external.timeout, external.stoppable})) {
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

}  // namespace stillclick
