#include "platform/vnc/endpoint.hpp"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <charconv>
#include <memory>

#include <netinet/in.h>
#include "base/errors.hpp"
#include "platform/stop.hpp"

namespace stillclick::vnc {
namespace {

constexpr int first_port = 5900;
constexpr int last_port = 65535;
/// Viewers take a larger number after one colon for a port.
constexpr int last_display = 99;

/// From what follows the host. 0 if that makes no sense.
int port_in(std::string_view rest) {
    if (rest.empty()) return first_port;
    if (!rest.starts_with(':')) return 0;
    const bool is_port = rest.starts_with("::");
    rest.remove_prefix(is_port ? 2 : 1);
    int number = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
    if (error != std::errc() || end != rest.end() || number < 0 || number > last_port) return 0;
    return is_port || number > last_display ? number : first_port + number;
}

}  // namespace

Endpoint Endpoint::parse(const std::string& address) {
    const bool in_brackets = address.starts_with('[') && address.find(']') != std::string::npos;
    const size_t end = std::min(in_brackets ? address.find(']') + 1 : address.find(':'), address.size());
    Endpoint endpoint{in_brackets ? address.substr(1, end - 2) : address.substr(0, end), port_in(address.substr(end))};
    if (address.empty() || endpoint.host.starts_with('[') || endpoint.port == 0) {
        throw UsageError("a VNC server is named as HOST::PORT or HOST:DISPLAY, such as localhost::5901 or localhost:1");
    }
    if (endpoint.host.empty()) endpoint.host = "localhost";
    return endpoint;
}

std::string Endpoint::described() const {
    return fmt::format("the VNC server at {}::{}", host.find(':') == std::string::npos ? host : '[' + host + ']', port);
}

bool is_loopback(const sockaddr_storage& address) {
    if (address.ss_family == AF_INET)
        return ntohl(reinterpret_cast<const sockaddr_in&>(address).sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    if (address.ss_family != AF_INET6) return false;
    const in6_addr& host = reinterpret_cast<const sockaddr_in6&>(address).sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(&host) || (IN6_IS_ADDR_V4MAPPED(&host) && host.s6_addr[12] == IN_LOOPBACKNET);
}

posix::Descriptor Endpoint::connect(Duration patience) const {
    const addrinfo wanted{.ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found); error != 0) {
        throw MachineError(fmt::format("cannot find {}: {}", described(), gai_strerror(error)));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(found, freeaddrinfo);
    const Instant deadline = std::chrono::steady_clock::now() + patience;
    int error = 0;
    for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
        posix::Descriptor line(socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
        const Duration left = std::max<Duration>(deadline - std::chrono::steady_clock::now(), 1ms);
        const timeval timeout{left / 1s, left % 1s / 1us};
        setsockopt(line.get(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
        // Or else a press would wait for the acknowledgement of the move before it.
        const int on = 1;
        setsockopt(line.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        if (::connect(line.get(), address->ai_addr, address->ai_addrlen) == 0) return line;
        error = errno == EINPROGRESS ? ETIMEDOUT : errno;
        if (stop_requested()) throw Stopped();
    }
    errno = error;
    posix::fail("connect to " + described());
}

}  // namespace stillclick::vnc
