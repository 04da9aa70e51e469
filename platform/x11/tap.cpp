#include "platform/x11/tap.hpp"

#include <poll.h>

#include <array>
#include <mutex>
#include <thread>

#include <sys/socket.h>
#include <algorithm>
#include "platform/common/limit.hpp"
#include "platform/patience.hpp"
#include "platform/x11/tap_buses.hpp"
#include "platform/x11/tap_xim.hpp"

namespace stillclick {
namespace x11 {
namespace {

/// How long the listening thread may take to notice that it is to end, or that the server holds data back.
constexpr int poll_ms = 20;
/// An input method may start or end while the tap is open.
constexpr Duration search_interval = 500ms;

class Tap : public InputTap {
public:
    Tap(const DisplayAddress& address, const Environment& environment)
        : control_(address),
          keyboard_(control_),
          queue_(environment),
          stream_(address, control_),
          xim_(control_, stream_, keyboard_, queue_),
          buses_(environment, address.name, stream_, queue_) {
        find_input_methods();
        control_.sync();
        keyboard_.catch_up();
        const auto map = control_.reply(xcb_get_pointer_mapping_reply, xcb_get_pointer_mapping(control_.get()));
        if (map) map_buttons({xcb_get_pointer_mapping_map(map.get()), map->map_len});
        listener_ = std::jthread([this](const std::stop_token& stop) { listen(stop); });
    }

    /// The listening thread may be waiting for a server that is grabbed.
    ~Tap() override { shutdown(control_.descriptor(), SHUT_RDWR); }

    std::vector<InputEvent> take() override {
        const std::unique_lock lock = locked();
        if (failure_) std::rethrow_exception(failure_);
        pump();
        return queue_.take(std::chrono::steady_clock::now());
    }

    std::optional<Instant> holding_since() override {
        const std::unique_lock lock = locked();
        return queue_.oldest();
    }

private:
    std::unique_lock<std::mutex> locked() {
        const auto left = Patience::left();
        if (!left) return std::unique_lock(mutex_);
        std::unique_lock lock(mutex_, std::defer_lock);
        if (!common::keep_trying([&] { return lock.try_lock(); }, 1ms, common::within(std::max(*left, least_patience))))
            throw ScreenFrozen();
        return lock;
    }

    /// Reads even while nobody takes, so that a layout is fetched before the next one replaces it.
    void listen(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        try {
            while (!stop.stop_requested()) {
                if (std::chrono::steady_clock::now() >= next_search_) find_input_methods();
                pump();
                std::vector<pollfd> sources{{stream_.descriptor(), POLLIN}};
                for (const int descriptor : buses_.descriptors()) sources.push_back({descriptor, POLLIN});
                lock.unlock();
                poll(sources.data(), sources.size(), poll_ms);
                lock.lock();
            }
        } catch (const std::exception&) {
            failure_ = std::current_exception();
        }
    }

    void find_input_methods() {
        buses_.find_input_methods();
        const bool xim = xim_.find_servers(buses_.follows_ibus());
        stream_.include_messages(xim);
        queue_.expect_verdicts(xim || !buses_.descriptors().empty());
        next_search_ = std::chrono::steady_clock::now() + search_interval;
    }

    void pump() {
        if (buses_.receive()) stream_.flush_server();
        keyboard_.read_notices();
        stream_.read([this](const Recorded& item) { item.request ? hear_request(item) : hear_event(item.bytes); });
        buses_.interpret();
        keyboard_.catch_up();
    }

    void hear_event(Bytes bytes) {
        constexpr uint8_t sent_by_a_program = 0x80;
        if (bytes[0] == (XCB_CLIENT_MESSAGE | sent_by_a_program)) return hear_message(bytes);
        // Key, button and motion events have one layout.
        const auto event = decode<xcb_key_press_event_t>(bytes);
        const Instant at = stream_.instant_of(event.time);
        switch (event.response_type) {
            case XCB_KEY_PRESS:
                return queue_.add_key(at, event.detail, keyboard_.stroke(event.detail, event.state));
            case XCB_BUTTON_PRESS:
            case XCB_BUTTON_RELEASE:
                return hear_button(at, event);
            case XCB_MOTION_NOTIFY:
                return queue_.add({at, PointerMoved{{event.root_x, event.root_y}}});
            default:
                return;
        }
    }

    void hear_message(Bytes bytes) {
        const auto message = decode<xcb_client_message_event_t>(bytes);
        if (message.type == protocols_ && message.data.data32[0] == delete_window_)
            queue_.add({std::chrono::steady_clock::now(), CloseRequested{message.window}});
    }

    void hear_button(Instant at, const xcb_key_press_event_t& event) {
        static const std::array<Point, 4> notches{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};
        const size_t number = event.detail < buttons_.size() ? buttons_[event.detail] : event.detail;
        const Point place(event.root_x, event.root_y);
        const bool down = event.response_type == XCB_BUTTON_PRESS;
        if (number >= 1 && number <= 3) {
            queue_.add({at, ButtonChanged{place, static_cast<Button>(number - 1), down, modifiers_of(event.state)}});
        } else if (number >= 4 && number <= 7 && down) {
            queue_.add({at, WheelTurned{place, notches.at(number - 4), modifiers_of(event.state)}});
        }
    }

    void hear_request(const Recorded& item) {
        switch (item.bytes[0]) {
            case XCB_CHANGE_KEYBOARD_MAPPING:
                return hear_remapping(item.bytes);
            case XCB_CHANGE_PROPERTY:
            case XCB_SEND_EVENT:
                return xim_.hear(item);
            case XCB_SET_POINTER_MAPPING:
                return map_buttons(slice(item.bytes, 4, item.bytes[1]));
            default:
                return keyboard_.layout_loaded();
        }
    }

    void hear_remapping(Bytes bytes) {
        const auto request = decode<xcb_change_keyboard_mapping_request_t>(bytes);
        size_t offset = sizeof request;
        for (int key = 0; key < request.keycode_count && request.keysyms_per_keycode > 0; ++key) {
            std::vector<xkb_keysym_t> symbols(request.keysyms_per_keycode);
            for (xkb_keysym_t& symbol : symbols) {
                symbol = decode<xkb_keysym_t>(bytes, offset);
                offset += sizeof symbol;
            }
            keyboard_.key_remapped(request.first_keycode + key, std::move(symbols));
        }
    }

    /// Buttons are recorded before a left-handed person's map is applied.
    void map_buttons(Bytes map) {
        buttons_.assign(1, 0);
        buttons_.insert(buttons_.end(), map.begin(), map.end());
    }

    Connection control_;
    xcb_atom_t protocols_ = control_.atom("WM_PROTOCOLS");
    xcb_atom_t delete_window_ = control_.atom("WM_DELETE_WINDOW");
    KeyboardFollower keyboard_;
    EventQueue queue_;
    RecordStream stream_;
    XimListener xim_;
    BusListener buses_;
    Instant next_search_;
    std::vector<uint8_t> buttons_;
    std::mutex mutex_;
    std::exception_ptr failure_;
    std::jthread listener_;
};

}  // namespace
}  // namespace x11

std::unique_ptr<InputTap> open_x11_tap(const x11::DisplayAddress& address, const Environment& environment) {
    return std::make_unique<x11::Tap>(address, environment);
}

}  // namespace stillclick
