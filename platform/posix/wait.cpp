#include "platform/posix/wait.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <vector>

#include "platform/posix/descriptor.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

std::atomic<bool> stopping = false;
/// Readable while a stop is requested, which wakes the waits of all threads.
const int stop_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

}  // namespace

void catch_stop_signals() {
    struct sigaction action{};
    action.sa_handler = [](int) { request_stop(); };
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaction(number, &action, nullptr);
    // A server that went away is then an error to report, where it would have ended this process.
    signal(SIGPIPE, SIG_IGN);
}

void request_stop() {
    stopping = true;
    eventfd_write(stop_event, 1);
}

bool stop_requested() { return stopping; }

void clear_stop_request() {
    eventfd_t count = 0;
    eventfd_read(stop_event, &count);
    stopping = false;
}

void common::wait_for(Limit limit) { posix::wait_readable({}, limit); }

namespace posix {

bool wait_readable(std::initializer_list<int> descriptors, Limit limit) {
    std::vector<pollfd> watched{{limit.stoppable ? stop_event : -1, POLLIN, 0}};
    for (const int descriptor : descriptors) watched.push_back({descriptor, POLLIN, 0});
    do {
        const Instant start = now();
        const std::chrono::nanoseconds left = limit.reached() ? 0s : limit.deadline - start;
        const timespec timeout{left / 1s, (left % 1s).count()};
        if (ppoll(watched.data(), watched.size(), &timeout, nullptr) < 0 && errno != EINTR) fail("wait");
        if (std::any_of(watched.begin() + 1, watched.end(), [](const pollfd& one) { return one.revents; })) return true;
    } while (!limit.reached());
    return false;
}

}  // namespace posix
}  // namespace stillclick
