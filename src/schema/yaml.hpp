#pragma once

#include "schema/pictures.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// Throws UsageError, as `file:line:column: what is wrong` with that line of the text below it.
/// With `pictures`, a file that the script needs and that is missing or damaged is such an error too.
Script read_script(std::string_view text, const std::string& file, const Pictures* pictures = nullptr);

std::string write_script(const Script& script);

}  // namespace stillclick
