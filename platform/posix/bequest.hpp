#pragma once

#include <atomic>

#include "platform/external.hpp"
#include "platform/posix/helper.hpp"
#include "platform/posix/shared.hpp"

namespace stillclick::posix {

/// Has a helper run the commands if this process dies before this object is destroyed.
class Bequest {
public:
    /// See Launch::hold.
    Bequest(const std::vector<External>& commands, int hold);
    ~Bequest() { *revoked_ = true; }

private:
    Shared<std::atomic<bool>> revoked_;
    LastWill will_;
};

}  // namespace stillclick::posix
