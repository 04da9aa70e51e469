#pragma once

#include "platform/checkup.hpp"
#include "platform/session.hpp"

namespace stillclick {

/// The variables that a server's password and user name come from.
inline constexpr const char* remote_password_variable = "STILLCLICK_VNC_PASSWORD";
inline constexpr const char* remote_user_variable = "STILLCLICK_VNC_USER";

/// A session on `options.remote`, which connects when it is started and starts no app. Its screen lists no windows.
/// Throws UsageError for a bad address, and MachineError where there is no VNC. One may be open at a time.
std::unique_ptr<Session> open_remote_session(const SessionOptions& options);

/// Whether this machine has VNC. It connects to nothing.
Ability examine_remote();

}  // namespace stillclick
