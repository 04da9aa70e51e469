#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"

namespace stillclick::posix {

/// Whether the process is the ancestor itself or was started by it, however indirectly.
bool descends_from(int process, int ancestor);

std::vector<int> descendants_of(int ancestor);

/// Empty if the process is gone.
std::string name_of(int process);

/// Whether the process has nothing to do: none of its threads runs, waits for a processor or a disk, or is stopped.
bool asleep(int process);

/// How long the process's main thread has had a processor, in all. Nothing unless it has one or waits for one now.
std::optional<Duration> running_time(int process);

}  // namespace stillclick::posix
