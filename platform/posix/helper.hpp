#pragma once

#include <memory>
#include <optional>
#include "base/time.hpp"
#include "platform/posix/descriptor.hpp"
#include "platform/posix/spawner.hpp"

namespace stillclick::posix {

/// A process that does one job, with this one's environment and folder. It has no descriptors but those in its orders,
/// blocks all signals and is out of the terminal's reach. It may outlive this object, and this process.
class Helper {
public:
    Helper(Job job, const Orders& orders);

    pid_t process() const { return process_; }
    /// Becomes readable once the helper is gone.
    int end_descriptor() const { return end_.get(); }
    /// Returns once it is gone, or after `patience`.
    void wait(std::optional<Duration> patience = {}) const noexcept;

private:
    std::shared_ptr<Spawner> spawner_ = Spawner::shared();
    Descriptor end_;
    pid_t process_;
};

/// Has a helper clean up when this object is destroyed or this process dies, even of SIGKILL.
class LastWill {
public:
    /// The job takes its orders, and then calls await_ending().
    LastWill(Job job, Orders orders, std::optional<Duration> patience = {});
    /// Waits for the clean-up, but no longer than `patience`.
    ~LastWill();

    static void await_ending(Orders& orders);

    /// The clean-up also waits for every helper that is given this descriptor.
    int hold() const { return lifeline_.writer.get(); }

private:
    Pipe lifeline_;
    Helper executor_;
    std::optional<Duration> patience_;
};

}  // namespace stillclick::posix
