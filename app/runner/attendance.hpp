#pragma once

#include "platform/session.hpp"

namespace stillclick {

/// Gives a replay that a person could be watching its emergency stop.
SessionOptions with_emergency_stop(SessionOptions session);

/// How a replay in such a session asks a person for something. Empty if nobody is there.
std::function<void(const std::string&)> person_at(const SessionOptions& session);

}  // namespace stillclick
