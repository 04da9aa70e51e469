#pragma once

#include <string>
#include <vector>

namespace stillclick::posix {

/// Whether the process is the ancestor itself or was started by it, however indirectly.
bool descends_from(int process, int ancestor);

std::vector<int> descendants_of(int ancestor);

/// Empty if the process is gone.
std::string name_of(int process);

/// Whether the process has nothing to do: none of its threads runs, waits for a processor or a disk, or is stopped.
bool asleep(int process);

}  // namespace stillclick::posix
