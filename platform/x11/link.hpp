#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "platform/posix/wait.hpp"
#include "platform/x11/connection.hpp"

namespace stillclick::x11 {

using Event = xcb_generic_event_t;

/// Without the bit that marks an event as sent by a program.
inline uint8_t type_of(const Event& event) { return event.response_type & 0x7f; }

template <class Specific>
const Specific& as(const Event& event) {
    return reinterpret_cast<const Specific&>(event);
}

struct Property {
    xcb_atom_t type = XCB_ATOM_NONE;  ///< none if the property is absent
    uint8_t format = 8;
    std::string bytes;

    static Property text(xcb_atom_t type, std::string bytes) { return {type, 8, std::move(bytes)}; }
    static Property list(xcb_atom_t type, std::span<const uint32_t> numbers);
    /// Empty unless it holds 32-bit values.
    std::vector<uint32_t> numbers() const;
    uint32_t first() const;
    bool has(uint32_t number) const;
};

/// A connection whose events are shared by several listeners, with the requests that they have in common.
class Link : public Connection {
public:
    explicit Link(const DisplayAddress& address);

    /// The listener must live for as long as events are read.
    void listen(std::function<void(const Event&)> listener) { listeners_.push_back(std::move(listener)); }
    /// Hands on the events that came before the last reply. It costs no system call.
    void dispatch();
    /// Hands on events until `done` holds. False at the limit. `also` is a descriptor that `done` depends on.
    bool wait_until(const std::function<bool()>& done, posix::Limit limit, int also = -1);

    /// Runs `act` while the server serves no other connection.
    void grabbed(const std::function<void()>& act);
    /// Flushes, unless the end of a grab is about to.
    void send() const;

    /// A window of this connection that is never shown. Changes of its properties are reported.
    xcb_window_t own_window() const { return own_window_; }
    /// The same for all windows of one connection.
    uint32_t client_of(xcb_window_t window) const;
    /// The process that made the window, or 0 if that cannot be told.
    int process_of(xcb_window_t window);

    xcb_get_property_cookie_t ask(xcb_window_t window, xcb_atom_t name) const;
    Property answer(xcb_get_property_cookie_t cookie) const;
    Property property(xcb_window_t window, const std::string& name) { return answer(ask(window, atom(name))); }
    void set_property(xcb_window_t window, xcb_atom_t name, const Property& value) const;
    void select(xcb_window_t window, uint32_t events) const;
    /// A message to the root is for the window manager.
    void send_message(xcb_window_t to, xcb_window_t about, xcb_atom_t type, std::array<uint32_t, 5> data = {}) const;
    /// The children of a window, the lowest first.
    std::vector<xcb_window_t> children(xcb_query_tree_cookie_t cookie) const;

private:
    int process_known_to_server(xcb_window_t window) const;

    std::vector<std::function<void(const Event&)>> listeners_;
    bool grabbed_ = false;
    xcb_window_t own_window_;
    std::optional<bool> same_processes_;
};

}  // namespace stillclick::x11
