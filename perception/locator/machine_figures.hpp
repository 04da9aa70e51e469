#pragma once

#include <string>
#include <vector>

namespace stillclick {

/// The parts of the text that measure the machine and not the app's work: amounts of memory or disk space from a
/// kilobyte up, and the milliseconds that something took.
std::vector<std::string> machine_figures(const std::string& text);

}  // namespace stillclick
