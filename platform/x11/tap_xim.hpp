#pragma once

#include <deque>
#include <map>
#include <set>

#include "platform/x11/tap_keyboard.hpp"
#include "platform/x11/tap_queue.hpp"
#include "platform/x11/tap_stream.hpp"

namespace stillclick::x11 {

/// Follows the X Input Method protocol, whose packets go through the X server as client messages and properties.
class XimListener {
public:
    XimListener(Connection& connection, const RecordStream& stream, KeyboardFollower& keyboard, EventQueue& queue)
        : connection_(connection), stream_(stream), keyboard_(keyboard), queue_(queue) {}

    /// Whether there is a server to follow. That of IBus can be left out, since it only passes keys on to its bus.
    bool find_servers(bool without_ibus);
    /// Takes a ChangeProperty or SendEvent request.
    void hear(const Recorded& request);

private:
    struct Offer {
        xcb_key_press_event_t key;
        EventQueue::Ticket ticket;
    };
    struct Draft {
        std::vector<uint8_t> property;
        std::vector<uint8_t> pieces;
    };

    void from_app(Bytes packet);
    void from_server(Bytes packet);
    void handed_back(const xcb_key_press_event_t& key);
    void committed(Bytes packet);
    void settle_as_taken(size_t count);

    Connection& connection_;
    const RecordStream& stream_;
    KeyboardFollower& keyboard_;
    EventQueue& queue_;
    std::set<uint32_t> servers_;
    std::map<uint32_t, Draft> drafts_;  ///< the packet that each client has begun to send
    std::deque<Offer> offers_;
};

}  // namespace stillclick::x11
