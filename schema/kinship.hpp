#pragma once

#include <string_view>

namespace stillclick {

/// Whether a YAML file is meant as a script, be it a broken one, and not for another tool: at its top it has two of
/// `format`, `steps`, and `app` or `attach`, in any case.
bool is_meant_as_script(std::string_view text);

}  // namespace stillclick
