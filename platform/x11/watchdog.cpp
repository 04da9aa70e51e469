#include "platform/x11/watchdog.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include <utility>
#include "platform/common/limit.hpp"
#include "platform/patience.hpp"

namespace stillclick::x11 {
namespace {

constexpr Duration inspection_interval = 100ms;

constexpr Duration patience_after_stop = 500ms;

}  // namespace

/// The one thread for all watchdogs. It runs while there are any.
class Watchdog::Thread {
public:
    static Thread& shared() {
        static Thread thread;
        return thread;
    }

    void add(Watchdog* watchdog) {
        const std::scoped_lock lock(starting_, mutex_);
        watched_.insert(watchdog);
        if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
    }

    void remove(Watchdog* watchdog) {
        const std::scoped_lock starting(starting_);
        std::unique_lock lock(mutex_);
        watched_.erase(watchdog);
        if (!watched_.empty()) return;
        lock.unlock();
        thread_ = {};
    }

private:
    void work(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (!stopped_.wait_for(lock, stop, inspection_interval, [&] { return stop.stop_requested(); })) {
            for (Watchdog* watchdog : watched_) {
                if (!watchdog->inspect()) continue;
                for (Watchdog* other : watched_) {
                    if (other->display_ == watchdog->display_) other->sibling_was_cut_ = true;
                }
            }
        }
    }

    std::mutex starting_;  ///< for thread_
    std::mutex mutex_;     ///< for watched_
    std::condition_variable_any stopped_;
    std::set<Watchdog*> watched_;
    std::jthread thread_;
};

Watchdog::Watchdog(int socket, std::string display) : socket_(socket), display_(std::move(display)) {
    Thread::shared().add(this);
}

Watchdog::~Watchdog() { Thread::shared().remove(this); }

bool Watchdog::inspect() {
    const Instant now = common::now();
    const Instant began = began_;
    const bool is_overdue = now > limit_.load() || (stop_requested() && now - patience_after_stop > began) ||
                            (sibling_was_cut_ && now - inspection_interval > began);
    if (!is_overdue || has_cut_.exchange(true)) return false;
    shutdown(socket_, SHUT_RDWR);
    return true;
}

Watchdog::Call::Call(Watchdog& watchdog) : watchdog_(watchdog.began_.load() == Instant::max() ? &watchdog : nullptr) {
    if (watchdog_ == nullptr) return;
    const Instant now = common::now();
    watchdog.began_ = now;
    if (const auto left = Patience::left()) watchdog.limit_ = now + std::max(*left, least_patience);
}

Watchdog::Call::~Call() {
    if (watchdog_ != nullptr) watchdog_->began_ = watchdog_->limit_ = Instant::max();
}

}  // namespace stillclick::x11
