#pragma once

#include <atomic>

#include "base/time.hpp"

namespace stillclick::x11 {

/// xcb has no timeouts, and while another client holds a grab the server answers nobody else. So a thread shuts down
/// the socket of a call that outlasts its Patience or a stop request, which makes that call fail.
class Watchdog {
public:
    enum class Cut { no, for_time, for_stop };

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

    explicit Watchdog(int socket);
    ~Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

    Cut cut() const { return cut_; }

private:
    class Thread;
    void inspect();

    int socket_;
    std::atomic<Instant> began_ = Instant::max();  ///< of the call in hand
    std::atomic<Instant> limit_ = Instant::max();
    std::atomic<Cut> cut_ = Cut::no;
};

}  // namespace stillclick::x11
