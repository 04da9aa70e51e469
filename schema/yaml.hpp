#pragma once

#include "base/errors.hpp"
#include "schema/pictures.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// A baseline may be missing or damaged in a run that is to make a new one.
enum class Baselines { required, optional };

/// Throws UsageError, as `file:line:column: what is wrong` with that line of the text below it.
/// With `pictures`, a file that the script needs and that is missing or damaged is such an error too, and its
/// sub-flows are read from there.
Script read_script(std::string_view text, const std::string& file, const Pictures* pictures = nullptr,
                   Baselines baselines = Baselines::required);

/// Reads the script and its sub-flows, whatever state their pictures are in. Throws as read_script() does.
Script read_with_flows(std::string_view text, const std::string& file, const Pictures& pictures);

std::string write_script(const Script& script);

/// An error in the same form for a script that was read, at the header's key `part`, or else at the first value
/// that holds it.
UsageError error_in_script(std::string_view text, const std::string& file, std::string_view part,
                           const std::string& message);

}  // namespace stillclick
