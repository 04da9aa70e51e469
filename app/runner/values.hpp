#pragma once

#include "app/runner/library.hpp"
#include "platform/environment.hpp"

namespace stillclick {

/// The values of a script's variables.
struct Values {
    Variables all;
    std::vector<std::string> secrets;  ///< names
    std::vector<std::string> learned;  ///< the values of secrets that a replay has come upon

    /// The text with a mask in place of each secret value.
    std::string scrubbed(std::string_view text) const;
};

/// Reads `NAME=VALUE` for each. Throws UsageError.
Variables parse_assignments(const std::vector<std::string>& assignments);

/// A value for each variable but HOME and `account`: from `given`, the script's header or the environment, in that
/// order. Throws UsageError, at its first use, for a variable that has none.
Values values_for(const Source& source, const Variables& given, const Environment& environment);

/// Adds HOME and, if the script has one, `account`.
void bind_own_variables(Variables& values, const Script& script, const std::string& home);

}  // namespace stillclick
