#pragma once

#include <sys/types.h>
#include <memory>
#include <mutex>
#include "platform/posix/descriptor.hpp"
#include "platform/posix/orders.hpp"

namespace stillclick::posix {

/// The work of a helper process. It runs before the program's globals are constructed, so it must use none that need
/// that.
using Job = void (*)(Orders& orders);

/// A fresh start of this program that does nothing but fork helpers. This process cannot, since its other threads may
/// hold locks, and starting the program anew for each helper would load all its libraries each time.
class Spawner {
public:
    /// One is started when none is in use.
    static std::shared_ptr<Spawner> shared();

    Spawner();
    ~Spawner();
    Spawner(const Spawner&) = delete;
    Spawner& operator=(const Spawner&) = delete;

    /// Gives the helper's process id. `end` is held open until the helper is gone. Any thread may call this.
    pid_t spawn(Job job, const Orders& orders, int end);

private:
    std::mutex mutex_;
    Descriptor socket_;
    pid_t owner_;
    pid_t process_ = 0;
};

}  // namespace stillclick::posix
