#pragma once

#include <functional>

#include "schema/pictures.hpp"
#include "schema/script.hpp"

namespace stillclick::yaml {

/// Reads one file, without the sub-flows that it names.
using ReadAlone = std::function<Script(std::string_view text, const std::string& file, const Pictures& pictures)>;

/// Gives the script its sub-flows, and their secrets. Throws UsageError, at the step, for a sub-flow that is missing
/// or runs itself, and for a script that is past the limits on depth and steps.
void link_flows(Script& script, std::string_view text, const std::string& file, const Pictures& pictures,
                const ReadAlone& read);

}  // namespace stillclick::yaml
