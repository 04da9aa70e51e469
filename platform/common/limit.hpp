#pragma once

#include <functional>

#include "platform/desktop.hpp"
#include "platform/stop.hpp"

namespace stillclick::common {

inline Instant now() { return std::chrono::steady_clock::now(); }

/// When a wait gives up.
struct Limit {
    Instant deadline;
    bool stoppable = true;  ///< by stop_requested(); cleaning up is not

    bool reached() const { return (stoppable && stop_requested()) || now() >= deadline; }
};

/// A limit for cleaning up.
inline Limit within(Duration time) { return {now() + time, false}; }

inline constexpr Limit no_limit{Instant::max(), false};

/// Returns at the limit. Each system defines it.
void wait_for(Limit limit);

/// For a condition that no event tells of: tries it at every interval. False at the limit.
inline bool keep_trying(const std::function<bool()>& done, Duration interval, Limit limit) {
    while (!done()) {
        if (limit.reached()) return false;
        wait_for({std::min(now() + interval, limit.deadline), limit.stoppable});
    }
    return true;
}

class SteadyClock : public Clock {
public:
    Instant now() const override { return common::now(); }
};

}  // namespace stillclick::common
