#pragma once

#include <deque>
#include <map>

#include "platform/dbus/bus.hpp"
#include "platform/x11/tap_queue.hpp"
#include "platform/x11/tap_stream.hpp"

namespace stillclick::x11 {

/// Follows the input methods that toolkits talk to over D-Bus: IBus on its own bus, and Fcitx 5 on the session's.
class BusListener {
public:
    BusListener(Environment environment, std::string display, const RecordStream& stream, EventQueue& queue);

    /// Connects to those that have started, and drops those that have ended.
    void find_input_methods();
    bool follows_ibus() const { return ibus_.has_value(); }
    std::vector<int> descriptors() const;

    /// Collects the messages that have come, and says whether there are any.
    bool receive();
    /// Tells the queue of them. It must have been given the keys that they speak of.
    void interpret();

private:
    void find_ibus();
    void find_fcitx();
    void hear_fcitx(const dbus::Message& message, std::string_view member);
    void hear_ibus(const dbus::Message& message, std::string_view member);
    void hear_reply(const dbus::Message& reply);
    void offer(const dbus::Message& call, uint32_t code, std::optional<Instant> at);
    void commit(std::string text);
    void forward(uint32_t symbol, uint32_t state);

    Environment environment_;
    std::string display_;
    const RecordStream& stream_;
    EventQueue& queue_;
    std::optional<dbus::Bus> session_;
    std::optional<dbus::Bus> fcitx_;
    std::optional<dbus::Bus> ibus_;
    std::vector<dbus::Message> received_;
    std::map<std::pair<std::string, uint64_t>, EventQueue::Ticket> offers_;  ///< by caller and serial number
    std::deque<std::string> engine_commits_;  ///< which IBus has yet to pass on to the app
};

}  // namespace stillclick::x11
