#pragma once

#include <functional>
#include <initializer_list>

#include "schema/time.hpp"

namespace stillclick::posix {

inline Instant now() { return std::chrono::steady_clock::now(); }

/// When a wait gives up.
struct Limit {
    Instant deadline;
    bool stoppable = true;  ///< by stop_requested(); cleaning up is not

    bool reached() const;
};

/// A limit for cleaning up.
inline Limit within(Duration time) { return {now() + time, false}; }

inline constexpr Limit no_limit{Instant::max(), false};

/// Waits until one of the descriptors can be read or is closed. Negative ones are passed over. False at the limit.
bool wait_readable(std::initializer_list<int> descriptors, Limit limit);

/// For a condition that no event tells of: tries it at every interval. False at the limit.
bool keep_trying(const std::function<bool()>& done, Duration interval, Limit limit);

inline bool readable(int descriptor) { return wait_readable({descriptor}, within(0s)); }

}  // namespace stillclick::posix
