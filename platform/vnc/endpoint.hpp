#pragma once

#include <string>

#include <sys/socket.h>
#include "base/time.hpp"
#include "platform/posix/descriptor.hpp"

namespace stillclick::vnc {

struct Endpoint {
    std::string host;
    int port = 0;

    /// Reads `HOST::PORT`, `HOST:DISPLAY` or `HOST`, with an IPv6 address in brackets. Throws UsageError.
    static Endpoint parse(const std::string& address);
    /// For messages: `the VNC server at HOST::PORT`.
    std::string described() const;
    /// Throws MachineError.
    posix::Descriptor connect(Duration patience) const;
};

/// Whether what is sent to this address stays on this machine.
bool is_loopback(const sockaddr_storage& address);

}  // namespace stillclick::vnc
