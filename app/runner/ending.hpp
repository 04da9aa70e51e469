#pragma once

#include <stdexcept>

namespace stillclick {

/// The program's exit statuses. Of several, the greatest counts.
enum class Ending { passed = 0, failed = 1, bad_usage = 2, machine = 3, stopped = 130 };

/// A test could not be carried out for a cause of its own, such as its set-up: exit status 1.
struct TestError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

Ending ending_of(const std::exception& error);

}  // namespace stillclick
