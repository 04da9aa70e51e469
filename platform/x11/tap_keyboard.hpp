#pragma once

#include <xkbcommon/xkbcommon.h>

#include <map>
#include <vector>

#include "platform/x11/connection.hpp"
#include "platform/x11/tap_stroke.hpp"

namespace stillclick::x11 {

/// The keyboard's map as it was at one point of the recorded stream, which may be behind the server.
class KeyboardFollower {
public:
    /// Asks for events about the map on the connection.
    explicit KeyboardFollower(Connection& connection);

    /// Comes before each reading of the stream, and catch_up() after it.
    void read_notices();
    /// The stream has reached a request that replaces the map.
    void layout_loaded();
    /// A program gave one key new symbols, perhaps for so short a time that the server can no longer be asked.
    void key_remapped(xcb_keycode_t code, std::vector<xkb_keysym_t> symbols) { remapped_[code] = std::move(symbols); }
    /// Fetches the map if it has changed. The sooner that is done, the less likely it has changed again.
    void catch_up();

    /// `state` is that of the key's event: modifiers and group.
    Keystroke stroke(xcb_keycode_t code, uint16_t state);

private:
    void fetch_if_stale();
    xkb_keysym_t first_symbol(xcb_keycode_t code, xkb_layout_index_t layout) const;
    xkb_keysym_t latin_symbol(xcb_keycode_t code) const;

    Connection& connection_;
    std::unique_ptr<xkb_context, void (*)(xkb_context*)> context_;
    std::unique_ptr<xkb_state, void (*)(xkb_state*)> state_{nullptr, xkb_state_unref};
    bool stale_ = true;
    bool noticed_ = false;
    std::map<xcb_keycode_t, std::vector<xkb_keysym_t>> remapped_;
};

}  // namespace stillclick::x11
