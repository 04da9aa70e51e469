#pragma once

#include <memory>
#include <string>

#include "platform/widgets.hpp"

namespace stillclick {

/// The accessibility trees of the programs on that session bus. It connects when it is first used.
std::unique_ptr<Widgets> open_atspi(std::string session_bus_address);

}  // namespace stillclick
