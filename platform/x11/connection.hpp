#pragma once

#include <xcb/xcb.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include <optional>
#include "platform/x11/address.hpp"
#include "platform/x11/watchdog.hpp"

namespace stillclick::x11 {

struct Free {
    void operator()(void* memory) const { std::free(memory); }
};

/// A reply or an event, which xcb leaves to its caller to free.
template <class T>
using Owned = std::unique_ptr<T, Free>;

/// One connection to an X server, for one thread at a time.
class Connection {
public:
    /// Throws MachineError if the display cannot be opened.
    explicit Connection(const DisplayAddress& address);

    xcb_connection_t* get() const { return connection_.get(); }
    const xcb_screen_t& screen() const { return *screen_; }
    xcb_window_t root() const { return screen_->root; }
    int descriptor() const { return xcb_get_file_descriptor(get()); }

    /// Throws MachineError if the server lacks the extension.
    const xcb_query_extension_reply_t& require(xcb_extension_t& extension, std::string_view name) const;
    /// To be held around any other call of xcb that may wait for the server.
    [[nodiscard]] Watchdog::Call waiting() const { return Watchdog::Call(*watchdog_); }
    /// Throws MachineError if the connection is lost, and ScreenFrozen if it was given up.
    void check() const;
    void flush() const;
    /// Returns once the server has handled every request so far.
    void sync() const;

    /// Costs a round trip the first time that a name is asked for.
    xcb_atom_t atom(const std::string& name);

    /// Waits for a reply, as in `reply(xcb_get_geometry_reply, cookie)`. Null if the request failed, which is usual
    /// for another program's window, since that may go at any time.
    template <class Reply, class Cookie>
    Owned<Reply> reply(Reply* (*fetch)(xcb_connection_t*, Cookie, xcb_generic_error_t**), Cookie cookie) const {
        const auto call = waiting();
        xcb_generic_error_t* error = nullptr;
        Owned<Reply> result(fetch(get(), cookie, &error));
        std::free(error);
        if (!result) check();
        return result;
    }

private:
    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_{nullptr, xcb_disconnect};
    mutable std::optional<Watchdog> watchdog_;
    const xcb_screen_t* screen_ = nullptr;
    std::unordered_map<std::string, xcb_atom_t> atoms_;
};

}  // namespace stillclick::x11
