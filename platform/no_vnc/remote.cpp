#include "platform/remote.hpp"

#include "base/errors.hpp"

namespace stillclick {

std::unique_ptr<Session> open_remote_session(const SessionOptions& /*options*/) {
    throw MachineError("this build of stillclick has no VNC");
}

Ability examine_remote() { return {"VNC", false, false, "it is not in this build"}; }

}  // namespace stillclick
