#pragma once

#include <exception>

namespace stillclick {

/// The program's exit statuses. Of several, the greatest counts.
enum class Ending { passed = 0, failed = 1, bad_usage = 2, machine = 3, stopped = 130 };

Ending ending_of(const std::exception& error);

}  // namespace stillclick
