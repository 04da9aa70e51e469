#pragma once

#include <functional>
#include <optional>
#include "base/errors.hpp"
#include "base/time.hpp"

namespace stillclick {

/// The screen's server gave no answer in time, or soon after a stop request, and the connection to it is given up.
struct ScreenFrozen : MachineError {
    ScreenFrozen() : MachineError("the X server does not answer; a program that hangs may have grabbed it") {}
};

/// While it lives, it limits how long the calls of this thread that have no deadline wait for the screen's server. Only
/// the latest counts, and without any they wait until a stop is requested.
class Patience {
public:
    /// `left` is asked at the start of each such call.
    explicit Patience(std::function<Duration()> left);
    explicit Patience(Duration each) : Patience([each] { return each; }) {}
    ~Patience();
    Patience(const Patience&) = delete;
    Patience& operator=(const Patience&) = delete;

    static std::optional<Duration> left();

private:
    std::function<Duration()> left_;
    const Patience* outer_;
};

}  // namespace stillclick
