#include "platform/x11/tap_xim.hpp"

#include <utility>

#include "platform/x11/text_property.hpp"

namespace stillclick::x11 {
namespace {

enum Opcode : uint8_t { forward_event = 60, commit = 63 };
enum CommitFlag : uint16_t { has_text = 2, has_symbol = 4 };
/// After a packet's header come the ids of the input method and the context, then a flag, then these.
constexpr size_t flag_offset = 8;
constexpr size_t event_offset = 12;
constexpr size_t longest_packet = 0x40000;

}  // namespace

bool XimListener::find_servers(bool without_ibus) {
    constexpr uint32_t most_servers = 16;
    xcb_connection_t* x = connection_.get();
    const auto list = connection_.reply(
        xcb_get_property_reply,
        xcb_get_property(x, 0, connection_.root(), connection_.atom("XIM_SERVERS"), XCB_ATOM_ATOM, 0, most_servers));
    servers_.clear();

    if (!list || list->format != 32) return false;
    for (const xcb_atom_t name :
         std::span(static_cast<xcb_atom_t*>(xcb_get_property_value(list.get())), list->value_len)) {
        const auto owner = connection_.reply(xcb_get_selection_owner_reply, xcb_get_selection_owner(x, name));
        if (!owner || owner->owner == XCB_NONE || (without_ibus && name == connection_.atom("@server=ibus"))) continue;
        servers_.insert(owner->owner & ~xcb_get_setup(x)->resource_id_mask);
    }
    return !servers_.empty();
}

void XimListener::hear(const Recorded& request) {
    if (request.bytes[0] == XCB_CHANGE_PROPERTY) {
        const auto change = decode<xcb_change_property_request_t>(request.bytes);
        if (change.mode == XCB_PROP_MODE_APPEND && change.type == XCB_ATOM_STRING &&
            change.data_len <= longest_packet) {
            const Bytes data = slice(request.bytes, sizeof change, change.data_len);
            drafts_[request.client].property.assign(data.begin(), data.end());
        }
        return;
    }
    const auto message = decode<xcb_client_message_event_t>(request.bytes, offsetof(xcb_send_event_request_t, event));
    const bool last = message.type == connection_.atom("_XIM_PROTOCOL");
    if (message.response_type != XCB_CLIENT_MESSAGE || (!last && message.type != connection_.atom("_XIM_MOREDATA")))
        return;
    Draft& draft = drafts_[request.client];
    if (message.format == 32) {
        draft.pieces = std::move(draft.property);
    } else if (draft.pieces.size() < longest_packet) {
        draft.pieces.insert(draft.pieces.end(), std::begin(message.data.data8), std::end(message.data.data8));
    }
    if (!last) return;
    const std::vector<uint8_t> packet = std::move(draft.pieces);
    drafts_.erase(request.client);
    if (servers_.contains(request.client)) {
        from_server(packet);
    } else if (servers_.contains(message.window & ~xcb_get_setup(connection_.get())->resource_id_mask)) {
        from_app(packet);
    }
}

void XimListener::from_app(Bytes packet) {
    if (decode<uint8_t>(packet) != forward_event) return;
    const auto key = decode<xcb_key_press_event_t>(packet, event_offset);
    const bool press = key.response_type == XCB_KEY_PRESS;
    offers_.push_back({key, press ? queue_.offered(key.detail, stream_.instant_of(key.time)) : 0});
}

void XimListener::from_server(Bytes packet) {
    switch (decode<uint8_t>(packet)) {
        case forward_event:
            return handed_back(decode<xcb_key_press_event_t>(packet, event_offset));
        case commit:
            return committed(packet);
        default:
            return;
    }
}

void XimListener::handed_back(const xcb_key_press_event_t& key) {
    const auto offer = std::ranges::find_if(offers_, [&](const Offer& other) {
        return other.key.response_type == key.response_type && other.key.detail == key.detail &&
               other.key.time == key.time;
    });
    if (offer == offers_.end()) {
        if (key.response_type == XCB_KEY_PRESS)
            queue_.forwarded(keyboard_.stroke(key.detail, key.state), std::chrono::steady_clock::now());
        return;
    }
    // Nothing is said about a key that is taken; but the server works in order, so those before this one were.
    settle_as_taken(offer - offers_.begin());
    queue_.answered(offers_.front().ticket, false);
    offers_.pop_front();
}

void XimListener::committed(Bytes packet) {
    const auto flags = decode<uint16_t>(packet, flag_offset);
    const size_t length_offset = (flags & has_symbol) != 0 ? 16 : 10;
    const Instant now = std::chrono::steady_clock::now();
    if ((flags & has_text) != 0) {
        const Bytes text = slice(packet, length_offset + 2, decode<uint16_t>(packet, length_offset));
        queue_.committed(from_compound_text({reinterpret_cast<const char*>(text.data()), text.size()}), now);
    } else {
        queue_.forwarded({decode<xkb_keysym_t>(packet, event_offset)}, now);
    }
}

void XimListener::settle_as_taken(size_t count) {
    for (; count > 0; --count, offers_.pop_front()) queue_.answered(offers_.front().ticket, true);
}

}  // namespace stillclick::x11
