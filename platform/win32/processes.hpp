#pragma once

#include <optional>

#include "platform/win32/api.hpp"

namespace stillclick::win32 {

/// With the rights to ask about it and to wait for it. Null if it has gone or is closed to this user.
Handle open_process(int process);

/// The name of its file, without `.exe`. Empty if that cannot be told.
std::string program_of(int process);

/// A process counts as its own descendant.
bool descends_from(int process, int ancestor);

/// The level that Windows compares before it lets input through: higher for a program run as administrator.
std::optional<DWORD> integrity_of(int process);

}  // namespace stillclick::win32
