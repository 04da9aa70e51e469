#include "platform/posix/helper.hpp"

#include <utility>
#include "platform/posix/wait.hpp"

namespace stillclick::posix {

Helper::Helper(Job job, const Orders& orders) {
    Pipe ending;
    process_ = spawner_->spawn(job, orders, ending.writer.get());
    end_ = std::move(ending.reader);
}

LastWill::LastWill(Job job, Orders orders, std::optional<Duration> patience)
    : executor_(job, orders.add_descriptor(lifeline_.reader.get())), patience_(patience) {
    lifeline_.reader.close();
}

LastWill::~LastWill() {
    lifeline_.writer.close();
    wait_readable({executor_.end_descriptor()}, patience_ ? within(*patience_) : no_limit);
}

void LastWill::await_ending(Orders& orders) { wait_readable({orders.descriptor()}, no_limit); }

}  // namespace stillclick::posix
