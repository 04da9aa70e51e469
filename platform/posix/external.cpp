#include "platform/external.hpp"

#include "platform/common/starting.hpp"
#include "platform/posix/program.hpp"

namespace stillclick {

Completed run_external(const External& external) {
    const std::shared_ptr<posix::Program> program = posix::start_named_program(
        {.command = external.command, .environment = external.environment, .folder = external.folder, .answers = true});
    return common::await_completion(program, external);
}

}  // namespace stillclick
