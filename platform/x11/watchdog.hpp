#pragma once

#include <atomic>

#include <string>
#include "base/time.hpp"

namespace stillclick::x11 {

/// A server that is merely busy answers within this time, so a call gets it even past a deadline.
inline constexpr Duration least_patience = 1500ms;

/// xcb has no timeouts, and while another client holds a grab the server answers nobody else. So a thread shuts down
/// the socket of a call that outlasts its Patience or a stop request, which makes that call fail.
class Watchdog {
public:
    /// Marks a call that may block, for as long as it lives.
    class Call {
    public:
        explicit Call(Watchdog& watchdog);
        ~Call();
        Call(const Call&) = delete;
        Call& operator=(const Call&) = delete;

    private:
        Watchdog* watchdog_;  ///< null within another call
    };

    /// Once one connection to a display has been cut, the others are not waited for.
    Watchdog(int socket, std::string display);
    ~Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

    bool has_cut() const { return has_cut_; }

private:
    class Thread;
    /// True if it has cut the connection just now.
    bool inspect();

    int socket_;
    std::string display_;
    bool sibling_was_cut_ = false;                 ///< for the thread alone
    std::atomic<Instant> began_ = Instant::max();  ///< of the call in hand
    std::atomic<Instant> limit_ = Instant::max();
    std::atomic<bool> has_cut_ = false;
};

}  // namespace stillclick::x11
