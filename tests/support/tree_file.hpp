#pragma once

#include <string>
#include <vector>

#include "platform/widgets.hpp"

namespace stillclick::testing {

/// A window's widgets as JSON, one a line.
std::string encode_widgets(const std::vector<Widget>& widgets);
std::vector<Widget> decode_widgets(const std::string& json);

}  // namespace stillclick::testing
