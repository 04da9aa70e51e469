#include "platform/x11/devices.hpp"

#include <xcb/xtest.h>

namespace stillclick::x11 {
namespace {

/// While the server is grabbed, the helper waits on without this process.
constexpr Duration longest_repayment = 1s;

void fake(const Connection& connection, uint8_t type, uint8_t detail, int x = 0, int y = 0) {
    const auto call = connection.waiting();
    xcb_test_fake_input(connection.get(), type, detail, XCB_CURRENT_TIME, connection.root(), x, y, 0);
}

}  // namespace

Devices::Devices(const Connection& connection, const DisplayAddress& address)
    : connection_(connection),
      will_(repay, posix::Orders().add(address.name).add(address.cookie).add_descriptor(debts_.descriptor()),
            longest_repayment) {
    connection_.require(xcb_test_id, "XTEST");
}

void Devices::move(int x, int y) const { fake(connection_, XCB_MOTION_NOTIFY, 0, x, y); }

void Devices::button(uint8_t number, bool down) {
    if (down) debts_->buttons[number] = true;
    fake(connection_, down ? XCB_BUTTON_PRESS : XCB_BUTTON_RELEASE, number);
}

void Devices::key(xcb_keycode_t code, bool down) {
    if (down) debts_->keys[code] = true;
    held_[code] = down;
    fake(connection_, down ? XCB_KEY_PRESS : XCB_KEY_RELEASE, code);
}

void Devices::unlock(uint8_t modifiers) {
    debts_->unlocked |= modifiers;
    set_locks(connection_, modifiers, false);
}

void Devices::lend(const Loans& loans) {
    for (const auto& [code, symbol] : loans) debts_->lent[code] = true;
    remap(connection_, loans);
}

void Devices::repay(posix::Orders& orders) {
    const Connection connection({orders.text(), orders.text()});
    const posix::Shared<Debts> debts(orders.descriptor());
    posix::LastWill::await_ending(orders);
    Loans emptied;
    for (size_t number = 0; number < debts->keys.size(); ++number) {
        if (debts->buttons[number]) fake(connection, XCB_BUTTON_RELEASE, number);
        if (debts->keys[number]) fake(connection, XCB_KEY_RELEASE, number);
        if (debts->lent[number]) emptied[number] = XCB_NO_SYMBOL;
    }
    use_xkb(connection);
    set_locks(connection, debts->unlocked, true);
    remap(connection, emptied);
    connection.sync();
}

}  // namespace stillclick::x11
