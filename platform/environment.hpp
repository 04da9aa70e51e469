#pragma once

#include <map>
#include <string>

namespace stillclick {

/// The variables that a program is started with. This process's own are never changed, since its threads share them.
using Environment = std::map<std::string, std::string, std::less<>>;

Environment current_environment();

/// Empty if the variable is not set.
inline std::string value_of(const Environment& environment, std::string_view name) {
    const auto found = environment.find(name);
    return found == environment.end() ? std::string() : found->second;
}

}  // namespace stillclick
