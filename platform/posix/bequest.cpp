#include "platform/posix/bequest.hpp"

namespace stillclick::posix {
namespace {

Orders bequest_orders(const std::vector<External>& commands, int revoked, int hold) {
    Orders orders;
    orders.add_descriptor(revoked).add_descriptor(hold).add(std::ssize(commands));
    for (const External& each : commands) {
        orders.add_words(each.command)
            .add_environment(each.environment)
            .add(each.folder.string())
            .add(each.timeout.count());
    }
    return orders;
}

void execute_bequest(Orders& orders) {
    const Shared<std::atomic<bool>> revoked(orders.descriptor());
    orders.descriptor();  // the hold, which only has to stay open
    std::vector<External> commands(orders.number());
    for (External& each : commands)
        each = {orders.words(), orders.environment(), orders.text(), Duration(orders.number()), false};
    LastWill::await_ending(orders);
    if (*revoked) return;
    for (const External& command : commands) {
        try {
            run_external(command);
        } catch (const std::exception&) {
            continue;  // nobody is left to tell
        }
    }
}

}  // namespace

Bequest::Bequest(const std::vector<External>& commands, int hold)
    : will_(execute_bequest, bequest_orders(commands, revoked_.descriptor(), hold)) {}

}  // namespace stillclick::posix
