#include "platform/x11/tap_stream.hpp"

#include <xcb/xcbext.h>

#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "platform/x11/xkb.hpp"

namespace stillclick::x11 {
namespace {

enum Category : uint8_t { from_server = 0, from_client = 1 };
constexpr size_t event_size = 32;

xcb_record_range_t core_request(uint8_t opcode) { return {.core_requests = {opcode, opcode}}; }

size_t request_size(Bytes bytes) {
    // A length of nought is followed by a longer one (the BIG-REQUESTS extension).
    const size_t words = decode<uint16_t>(bytes, 2);
    return 4 * std::max<size_t>(1, words != 0 ? words : decode<uint32_t>(bytes, 4));
}

}  // namespace

RecordStream::RecordStream(const DisplayAddress& address, Connection& control)
    : control_(control), data_(address), context_(xcb_generate_id(control.get())) {
    control_.require(xcb_record_id, "RECORD");
    xcb_record_create_context(control_.get(), context_, 0, 0, 0, nullptr, nullptr);
    choose_contents();
    control_.sync();
    const auto cookie = xcb_record_enable_context(data_.get(), context_);
    replies_ = cookie.sequence;
    const auto start = data_.reply(xcb_record_enable_context_reply, cookie);
    if (!start) throw MachineError("the X server refuses to let input be recorded");
    note_time(start->server_time);
}

void RecordStream::include_messages(bool wanted) {
    if (std::exchange(messages_, wanted) != wanted) choose_contents();
}

void RecordStream::choose_contents() {
    const auto& xkb = control_.require(xcb_xkb_id, "XKEYBOARD");
    std::vector<xcb_record_range_t> ranges{{.device_events = {XCB_KEY_PRESS, XCB_MOTION_NOTIFY}},
                                           {.delivered_events = {XCB_CLIENT_MESSAGE, XCB_CLIENT_MESSAGE}},
                                           core_request(XCB_CHANGE_KEYBOARD_MAPPING),
                                           core_request(XCB_SET_POINTER_MAPPING)};
    for (const uint16_t minor : {XCB_XKB_SET_MAP, XCB_XKB_GET_KBD_BY_NAME}) {
        ranges.push_back({.ext_requests = {{xkb.major_opcode, xkb.major_opcode}, {minor, minor}}});
    }
    if (messages_) ranges.insert(ranges.end(), {core_request(XCB_SEND_EVENT), core_request(XCB_CHANGE_PROPERTY)});
    const xcb_record_client_spec_t everyone = XCB_RECORD_CS_ALL_CLIENTS;
    xcb_record_register_clients(control_.get(), context_, 0, 1, ranges.size(), &everyone, ranges.data());
    control_.flush();
}

void RecordStream::flush_server() {
    // The first answer may be written just before the recorded data; the second cannot be.
    control_.sync();
    control_.sync();
}

void RecordStream::read(const std::function<void(const Recorded&)>& hear) {
    // The server holds recorded data back until it has something to send to any client.
    xcb_discard_reply(control_.get(), xcb_get_input_focus(control_.get()).sequence);
    control_.flush();
    while (Owned<xcb_generic_event_t>(xcb_poll_for_event(data_.get()))) continue;
    void* next = nullptr;
    while (xcb_poll_for_reply(data_.get(), replies_, &next, nullptr) != 0 && next) {
        const Owned<xcb_record_enable_context_reply_t> reply(static_cast<xcb_record_enable_context_reply_t*>(next));
        note_time(reply->server_time);
        if (reply->category > from_client || reply->client_swapped) continue;
        const bool request = reply->category == from_client;
        Bytes rest(xcb_record_enable_context_data(reply.get()), xcb_record_enable_context_data_length(reply.get()));
        while (!rest.empty()) {
            const size_t size = std::min(rest.size(), request ? request_size(rest) : event_size);
            hear({request, reply->xid_base, rest.first(size)});
            rest = rest.subspan(size);
        }
    }
    data_.check();
}

Instant RecordStream::instant_of(xcb_timestamp_t stamp) const {
    // The difference is signed, since stamps wrap around after 49 days.
    return known_instant_ + std::chrono::milliseconds(static_cast<int32_t>(stamp - known_stamp_));
}

/// A stamp is read some time after it was made, so the reading that came soonest gives the best match of the clocks.
void RecordStream::note_time(xcb_timestamp_t stamp) {
    const Instant now = std::chrono::steady_clock::now();
    known_instant_ = known_instant_ == Instant::max() ? now : std::min(now, instant_of(stamp));
    known_stamp_ = stamp;
}

}  // namespace stillclick::x11
