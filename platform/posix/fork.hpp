#pragma once

#include <sys/mman.h>
#include <sys/types.h>

#include <functional>
#include <new>
#include <type_traits>
#include <vector>

#include <optional>
#include "base/time.hpp"
#include "platform/posix/descriptor.hpp"

namespace stillclick::posix {

/// Runs `work` in a copy of this process that has only the descriptors in `kept`, blocks all signals and is out of the
/// terminal's reach. Other threads' locks stay locked in the copy, so `work` may allocate but must not log.
pid_t fork_helper(std::vector<int> kept, const std::function<void()>& work);

/// The same for a helper that may outlive this process, and that nobody waits for.
void fork_detached(const std::vector<int>& kept, const std::function<void()>& work);

void reap(pid_t child);

/// A value that this process shares with the helpers that it forks.
template <class T>
class Shared {
    static_assert(std::is_trivially_destructible_v<T>);

public:
    Shared() {
        void* memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) fail("map memory");
        value_ = new (memory) T;
    }
    ~Shared() { munmap(value_, sizeof(T)); }
    Shared(const Shared&) = delete;
    Shared& operator=(const Shared&) = delete;

    T& operator*() const { return *value_; }
    T* operator->() const { return value_; }

private:
    T* value_;
};

/// Has a helper run `clean_up` when this object is destroyed or this process dies, even of SIGKILL.
class LastWill {
public:
    LastWill(std::vector<int> kept, const std::function<void()>& clean_up, std::optional<Duration> patience = {});
    /// Waits for the clean-up, but no longer than `patience`.
    ~LastWill();

    /// The clean-up also waits for every helper that keeps this descriptor.
    int hold() const { return lifeline_.get(); }

private:
    Descriptor lifeline_;
    Descriptor end_;
    std::optional<Duration> patience_;
    pid_t executor_;
};

}  // namespace stillclick::posix
