#pragma once

#include <bitset>

#include "platform/posix/helper.hpp"
#include "platform/posix/shared.hpp"
#include "platform/x11/layout.hpp"

namespace stillclick::x11 {

/// Presses keys and buttons, and changes the keyboard. It keeps account of all that, and a helper process undoes it
/// when this object is destroyed or this process dies.
class Devices {
public:
    Devices(const Connection& connection, const DisplayAddress& address);

    void move(int x, int y) const;
    void button(uint8_t number, bool down);
    void key(xcb_keycode_t code, bool down);
    bool holds(xcb_keycode_t code) const { return held_[code]; }
    void unlock(uint8_t modifiers);
    void lend(const Loans& loans);

private:
    /// All that was ever pressed counts, since a release may not have left this process by its death. The server
    /// ignores the release of what is not held.
    struct Debts {
        std::bitset<256> buttons;
        std::bitset<256> keys;
        std::bitset<256> lent;
        uint8_t unlocked = 0;
    };

    static void repay(posix::Orders& orders);

    const Connection& connection_;
    std::bitset<256> held_;
    posix::Shared<Debts> debts_;

    posix::LastWill will_;
};

}  // namespace stillclick::x11
