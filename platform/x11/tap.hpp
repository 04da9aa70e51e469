#pragma once

#include <memory>

#include "platform/environment.hpp"
#include "platform/input_tap.hpp"
#include "platform/x11/address.hpp"

namespace stillclick {

/// Hears all input on the display from the return of this call on. `environment` is the app's, and leads to its Compose
/// sequences and its input method. Throws MachineError, as does take() once the display is lost.
std::unique_ptr<InputTap> open_x11_tap(const x11::DisplayAddress& address, const Environment& environment);

}  // namespace stillclick
