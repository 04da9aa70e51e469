#include "platform/posix/descriptor.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <system_error>

#include "base/errors.hpp"

namespace stillclick::posix {

Pipe::Pipe() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) fail("make a pipe");
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
}

void fail(std::string_view what) {
    throw MachineError(fmt::format("cannot {}: {}", what, std::generic_category().message(errno)));
}

}  // namespace stillclick::posix
