#pragma once

#include <filesystem>

#include "platform/environment.hpp"

namespace stillclick::x11 {

/// The caller's environment without what ties it to their desktop, and with all of a user's folders inside `folder`.
Environment isolated(Environment environment, const std::filesystem::path& folder);

/// Has toolkits use X11, describe their widgets and draw at the scale.
void set_toolkit_options(Environment& environment, double scale);

void turn_off_input_methods(Environment& environment);

}  // namespace stillclick::x11
