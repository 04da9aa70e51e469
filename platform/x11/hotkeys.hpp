#pragma once

#include <array>
#include <set>
#include <thread>

#include "platform/person.hpp"
#include "platform/posix/descriptor.hpp"
#include "platform/x11/connection.hpp"

namespace stillclick::x11 {

/// A grab keeps each chord from the app. It is heard through raw events, which come even while a menu or another
/// program has grabbed the keyboard.
class Hotkeys {
public:
    Hotkeys(const DisplayAddress& address, const std::vector<Hotkey>& hotkeys);
    Hotkeys(const Hotkeys&) = delete;
    Hotkeys& operator=(const Hotkeys&) = delete;
    ~Hotkeys();

private:
    struct Binding {
        xcb_keycode_t key;
        uint16_t modifiers;
        std::function<void()> on_press;
    };

    void listen();
    void hear(const xcb_generic_event_t& event);

    Connection connection_;
    uint8_t xinput_;
    std::vector<Binding> bindings_;
    std::array<uint16_t, 256> modifiers_of_{};
    /// By device, so that a replay which lets go of shift does not let go of the person's.
    std::set<std::pair<uint16_t, xcb_keycode_t>> held_;
    posix::Descriptor quit_;
    std::jthread thread_;
};

}  // namespace stillclick::x11
