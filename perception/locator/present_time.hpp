#pragma once

#include <ctime>
#include <string>
#include <vector>

namespace stillclick {

/// The parts of the text that spell the date or the time of day that it is `now`, locally or in UTC.
std::vector<std::string> present_times(const std::string& text, std::time_t now);

}  // namespace stillclick
