#pragma once

#include <functional>
#include <string>

namespace stillclick {

using Grep = std::function<bool(const std::string& line)>;

/// Looks for an ECMAScript regular expression, in any case. Throws UsageError for a bad one.
Grep grep_for(const std::string& expression);

}  // namespace stillclick
