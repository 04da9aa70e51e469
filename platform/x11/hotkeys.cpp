#include "platform/x11/hotkeys.hpp"

#include <sys/eventfd.h>
#include <xcb/xinput.h>

#include "base/log.hpp"
#include "platform/posix/wait.hpp"
#include "platform/x11/layout.hpp"

namespace stillclick::x11 {
namespace {

uint16_t core_mask(const Modifiers& held) {
    return (held.shift ? XCB_MOD_MASK_SHIFT : 0) | (held.ctrl ? XCB_MOD_MASK_CONTROL : 0) |
           (held.alt ? XCB_MOD_MASK_1 : 0) | (held.super ? XCB_MOD_MASK_4 : 0);
}

std::array<uint16_t, 256> modifiers_by_key(const Connection& connection) {
    std::array<uint16_t, 256> masks{};
    const auto map = connection.reply(xcb_get_modifier_mapping_reply, xcb_get_modifier_mapping(connection.get()));
    for (int index = 0; map && index < xcb_get_modifier_mapping_keycodes_length(map.get()); ++index) {
        masks.at(xcb_get_modifier_mapping_keycodes(map.get())[index]) |= 1 << (index / map->keycodes_per_modifier);
    }
    return masks;
}

void grab_in_any_lock(const Connection& connection, xcb_keycode_t key, uint16_t modifiers) {
    constexpr int caps = XCB_MOD_MASK_LOCK;
    constexpr int num = XCB_MOD_MASK_2;
    for (const int locks : {0, caps, num, caps | num}) {
        xcb_grab_key(connection.get(), 0, connection.root(), modifiers | locks, key, XCB_GRAB_MODE_ASYNC,
                     XCB_GRAB_MODE_ASYNC);
    }
}

void select_raw_keys(const Connection& connection) {
    connection.reply(xcb_input_xi_query_version_reply, xcb_input_xi_query_version(connection.get(), 2, 2));
    const struct {
        xcb_input_event_mask_t head;
        uint32_t events;
    } mask{{XCB_INPUT_DEVICE_ALL_MASTER, 1},
           XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_KEY_RELEASE};
    xcb_input_xi_select_events(connection.get(), connection.root(), 1, &mask.head);
}

}  // namespace

Hotkeys::Hotkeys(const DisplayAddress& address, const std::vector<Hotkey>& hotkeys)
    : connection_(address),
      xinput_(connection_.require(xcb_input_id, "XInput").major_opcode),
      modifiers_of_(modifiers_by_key(connection_)),
      quit_(eventfd(0, EFD_CLOEXEC)) {
    use_xkb(connection_);
    const Layout layout = read_layout(connection_, 0, {});
    for (const Hotkey& hotkey : hotkeys) {
        const auto stroke = layout.strokes.find(symbol_for(hotkey.chord.key));
        if (stroke == layout.strokes.end()) {
            log::warning("the keyboard has no key for the hotkey {}", hotkey.chord.spelled());
            continue;
        }
        bindings_.push_back({stroke->second.back(), core_mask(hotkey.chord.modifiers), hotkey.on_press});
        grab_in_any_lock(connection_, bindings_.back().key, bindings_.back().modifiers);
    }
    select_raw_keys(connection_);
    connection_.sync();
    thread_ = std::jthread([this] { listen(); });
}

Hotkeys::~Hotkeys() { eventfd_write(quit_.get(), 1); }

void Hotkeys::listen() {
    while (!posix::readable(quit_.get())) {
        while (const Owned<xcb_generic_event_t> event{xcb_poll_for_event(connection_.get())}) hear(*event);
        if (xcb_connection_has_error(connection_.get())) return;
        posix::wait_readable({connection_.descriptor(), quit_.get()}, posix::no_limit);
    }
}

void Hotkeys::hear(const xcb_generic_event_t& event) {
    const auto& raw = reinterpret_cast<const xcb_input_raw_key_press_event_t&>(event);
    if (event.response_type != XCB_GE_GENERIC || raw.extension != xinput_) return;
    const std::pair<uint16_t, xcb_keycode_t> key(raw.sourceid, raw.detail);
    if (raw.event_type == XCB_INPUT_RAW_KEY_RELEASE) {
        held_.erase(key);
        return;
    }
    if (!held_.insert(key).second) return;
    uint16_t modifiers = 0;
    for (const auto& [device, code] : held_) modifiers |= modifiers_of_.at(code);
    for (const Binding& binding : bindings_) {
        const bool matches = binding.key == key.second && (modifiers & binding.modifiers) == binding.modifiers;
        if (matches && binding.on_press) binding.on_press();
    }
}

}  // namespace stillclick::x11
