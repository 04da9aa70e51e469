#include "platform/x11/connection.hpp"

#include <fmt/core.h>

#include <mutex>

#include <algorithm>
#include <future>
#include <thread>
#include "base/errors.hpp"
#include "platform/patience.hpp"
#include "platform/stop.hpp"

namespace stillclick::x11 {
namespace {

xcb_connection_t* connect(const DisplayAddress& address, int& screen) {
    if (address.cookie.empty()) {
        // libXau keeps the name of the authority file in a static buffer.
        static std::mutex authority_file;
        const std::lock_guard lock(authority_file);
        return xcb_connect(address.name.c_str(), &screen);
    }
    std::string scheme = "MIT-MAGIC-COOKIE-1";
    std::string cookie = address.cookie;
    xcb_auth_info_t auth{static_cast<int>(scheme.size()), scheme.data(), static_cast<int>(cookie.size()),
                         cookie.data()};
    return xcb_connect_to_display_with_auth_info(address.name.c_str(), &auth, &screen);
}

/// The server greets no client during a grab, and there is no socket to shut down until it has. So another thread
/// connects, which can be left behind.
xcb_connection_t* connect_patiently(const DisplayAddress& address, int& screen) {
    constexpr Duration interval = 500ms;
    struct Made {
        std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection{nullptr, xcb_disconnect};
        int screen = 0;
    };
    std::packaged_task task([address] {
        Made made;
        made.connection.reset(connect(address, made.screen));
        return made;
    });
    std::future<Made> coming = task.get_future();
    std::thread thread(std::move(task));
    const Duration patience = std::max<Duration>(Patience::left().value_or(1min), least_patience);
    for (Duration waited = interval; coming.wait_for(interval) == std::future_status::timeout; waited += interval) {
        if (!stop_requested() && waited < patience) continue;
        thread.detach();

        throw ScreenFrozen();
    }
    thread.join();
    Made made = coming.get();
    screen = made.screen;
    return made.connection.release();
}

}  // namespace

Connection::Connection(const DisplayAddress& address) {
    int number = 0;
    connection_.reset(connect_patiently(address, number));
    if (xcb_connection_has_error(get())) throw MachineError(fmt::format("cannot open the display '{}'", address.name));
    auto screens = xcb_setup_roots_iterator(xcb_get_setup(get()));
    for (; number > 0; --number) xcb_screen_next(&screens);
    screen_ = screens.data;
    watchdog_.emplace(descriptor(), address.name);
}

const xcb_query_extension_reply_t& Connection::require(xcb_extension_t& extension, std::string_view name) const {
    const auto call = waiting();
    const auto* data = xcb_get_extension_data(get(), &extension);
    check();
    if (!data || !data->present) throw MachineError(fmt::format("the X server lacks the {} extension", name));
    return *data;
}

void Connection::check() const {
    if (watchdog_->has_cut()) throw ScreenFrozen();
    if (xcb_connection_has_error(get())) throw MachineError("the connection to the X server was lost");
}

void Connection::flush() const {
    const auto call = waiting();
    xcb_flush(get());
    check();
}

void Connection::sync() const { reply(xcb_get_input_focus_reply, xcb_get_input_focus(get())); }

xcb_atom_t Connection::atom(const std::string& name) {
    if (const auto known = atoms_.find(name); known != atoms_.end()) return known->second;
    const auto interned = reply(xcb_intern_atom_reply, xcb_intern_atom(get(), 0, name.size(), name.data()));
    return atoms_[name] = interned ? interned->atom : xcb_atom_t{XCB_ATOM_NONE};
}

}  // namespace stillclick::x11
