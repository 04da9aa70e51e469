#pragma once

#include <memory>

#include "platform/input_tap.hpp"

namespace stillclick::win32 {

/// Throws MachineError if Windows refuses the hooks.
std::unique_ptr<InputTap> open_tap();

}  // namespace stillclick::win32
