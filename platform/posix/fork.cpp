#include "platform/posix/fork.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "platform/posix/wait.hpp"

namespace stillclick::posix {
namespace {

void close_all_but(std::vector<int>& kept) {
    std::ranges::sort(kept);
    int first = 0;
    for (const int descriptor : kept) {
        for (; first < descriptor; ++first) close(first);
        first = std::max(first, descriptor + 1);
    }
    closefrom(first);
}

}  // namespace

pid_t fork_helper(std::vector<int> kept, const std::function<void()>& work) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t child = fork();
    if (child != 0) {
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
        if (child < 0) fail("start a process");
        return child;
    }
    setsid();
    // Under a name of its own, the helper is still there to clean up after `killall -9 stillclick`.
    prctl(PR_SET_NAME, "click-helper");
    close_all_but(kept);
    try {
        work();
    } catch (...) {
        _exit(1);
    }
    _exit(0);
}

void fork_detached(const std::vector<int>& kept, const std::function<void()>& work) {
    reap(fork_helper(kept, [&] { fork_helper(kept, work); }));
}

void reap(pid_t child) {
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
}

LastWill::LastWill(std::vector<int> kept, const std::function<void()>& clean_up, std::optional<Duration> patience)
    : patience_(patience) {
    Pipe lifeline;
    Pipe ending;
    kept.insert(kept.end(), {lifeline.reader.get(), ending.writer.get()});
    executor_ = fork_helper(std::move(kept), [&] {
        wait_readable({lifeline.reader.get()}, no_limit);
        clean_up();
    });
    lifeline_ = std::move(lifeline.writer);
    end_ = std::move(ending.reader);
}

LastWill::~LastWill() {
    lifeline_.close();
    if (!patience_ || wait_readable({end_.get()}, within(*patience_))) reap(executor_);
}

}  // namespace stillclick::posix
