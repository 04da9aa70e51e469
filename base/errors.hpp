#pragma once

#include <stdexcept>

namespace stillclick {

/// Bad usage or a bad script: exit status 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The machine lacks something, or something on it broke: exit status 3.
struct MachineError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The person asked to stop: exit status 130.
struct Stopped : std::runtime_error {
    Stopped() : std::runtime_error("stopped") {}
};

}  // namespace stillclick
