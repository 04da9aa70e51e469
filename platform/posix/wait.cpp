#include "platform/posix/wait.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <vector>

#include <sys/time.h>
#include <unistd.h>
#include "platform/posix/descriptor.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

std::atomic<bool> stopping = false;
/// Readable while a stop is requested, which wakes the waits of all threads.
const int stop_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

itimerval time_to_end{};
std::atomic<Instant> first_interrupt = Instant::max();

[[noreturn]] void end_now(int /*signal*/) { _exit(130); }

void on_stop_signal(int number) {
    // One Ctrl+C may come twice, from the terminal and from a wrapper such as `timeout`.
    constexpr Duration same_press = 500ms;
    request_stop();
    if (number != SIGINT) return;
    if (Instant first = Instant::max(); first_interrupt.compare_exchange_strong(first, common::now())) {
        setitimer(ITIMER_REAL, &time_to_end, nullptr);
    } else if (common::now() > first + same_press) {
        end_now(number);
    }
}

}  // namespace

void catch_stop_signals(std::optional<Duration> grace) {
    if (grace) {
        time_to_end.it_value = {*grace / 1s, *grace % 1s / 1us};
        signal(SIGALRM, end_now);
    }
    struct sigaction action{};
    action.sa_handler = on_stop_signal;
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
