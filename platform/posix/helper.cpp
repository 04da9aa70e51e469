#include "platform/posix/helper.hpp"

#include <poll.h>
#include <cerrno>
#include <utility>
#include "platform/posix/wait.hpp"

namespace stillclick::posix {

Helper::Helper(Job job, const Orders& orders) {
    Pipe ending;
    process_ = spawner_->spawn(job, orders, ending.writer.get());
    end_ = std::move(ending.reader);
}

void Helper::wait(std::optional<Duration> patience) const noexcept {
    pollfd end{end_.get(), POLLIN, 0};
    while (poll(&end, 1, patience ? static_cast<int>(*patience / 1ms) : -1) < 0 && errno == EINTR) {
    }
}

LastWill::LastWill(Job job, Orders orders, std::optional<Duration> patience)
    : executor_(job, orders.add_descriptor(lifeline_.reader.get())), patience_(patience) {
    lifeline_.reader.close();
}

LastWill::~LastWill() {
    lifeline_.writer.close();
    executor_.wait(patience_);
}

void LastWill::await_ending(Orders& orders) { wait_readable({orders.descriptor()}, no_limit); }

}  // namespace stillclick::posix
