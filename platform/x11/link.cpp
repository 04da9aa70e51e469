#include "platform/x11/link.hpp"

#include <unistd.h>
#include <xcb/res.h>

#include <algorithm>
#include <cstring>

namespace stillclick::x11 {

Property Property::list(xcb_atom_t type, std::span<const uint32_t> numbers) {
    return {type, 32, std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes())};
}

std::vector<uint32_t> Property::numbers() const {
    std::vector<uint32_t> values(format == 32 ? bytes.size() / 4 : 0);
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * 4);
    return values;
}

uint32_t Property::first() const {
    const auto values = numbers();
    return values.empty() ? 0 : values.front();
}

bool Property::has(uint32_t number) const { return std::ranges::count(numbers(), number) > 0; }

Link::Link(const DisplayAddress& address) : Connection(address), own_window_(xcb_generate_id(get())) {
    const uint32_t values[] = {1, XCB_EVENT_MASK_PROPERTY_CHANGE};
    xcb_create_window(get(), 0, own_window_, root(), -1, -1, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY, XCB_COPY_FROM_PARENT,
                      XCB_CW_OVERRIDE_REDIRECT | XCB_CW_EVENT_MASK, values);
}

void Link::dispatch() {
    while (const Owned<Event> event{xcb_poll_for_queued_event(get())}) {
        for (const auto& listener : listeners_) listener(*event);
    }
}

bool Link::wait_until(const std::function<bool()>& done, posix::Limit limit, int also) {
    for (bool in_time = true;; in_time = !limit.reached()) {
        dispatch();
        // Flushing may read events too, so the socket is only waited for once the queue is found empty after it.
        flush();
        const Owned<Event> event{xcb_poll_for_event(get())};
        check();
        if (event) {
            for (const auto& listener : listeners_) listener(*event);
            dispatch();
        }
        if (done()) return true;
        if (!in_time) return false;
        if (!event) posix::wait_readable({descriptor(), also}, limit);
    }
}

void Link::grabbed(const std::function<void()>& act) {
    if (grabbed_) return act();
    const auto release = [](Link* link) {
        link->grabbed_ = false;
        const auto call = link->waiting();
        xcb_ungrab_server(link->get());
        xcb_flush(link->get());
    };
    xcb_grab_server(get());
    grabbed_ = true;
    const std::unique_ptr<Link, decltype(release)> grab(this, release);
    act();
}

void Link::send() const {
    if (!grabbed_) flush();
}

uint32_t Link::client_of(xcb_window_t window) const { return window & ~xcb_get_setup(get())->resource_id_mask; }

int Link::process_known_to_server(xcb_window_t window) const {
    const xcb_res_client_id_spec_t wanted{window, XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID};
    const auto ids = reply(xcb_res_query_client_ids_reply, xcb_res_query_client_ids(get(), 1, &wanted));
    if (!ids || ids->num_ids == 0) return 0;
    return static_cast<int>(*xcb_res_client_id_value_value(xcb_res_query_client_ids_ids_iterator(ids.get()).data));
}

int Link::process_of(xcb_window_t window) {
    if (!same_processes_) {
        require(xcb_res_id, "X-Resource");
        same_processes_ = process_known_to_server(own_window_) == getpid();
    }
    if (*same_processes_) return process_known_to_server(window);
    // The server is on another machine or outside this container, so the window's own word has to do.
    return static_cast<int>(property(window, "_NET_WM_PID").first());
}

xcb_get_property_cookie_t Link::ask(xcb_window_t window, xcb_atom_t name) const {
    return xcb_get_property(get(), 0, window, name, XCB_GET_PROPERTY_TYPE_ANY, 0, UINT32_MAX / 4);
}

Property Link::answer(xcb_get_property_cookie_t cookie) const {
    const auto value = reply(xcb_get_property_reply, cookie);
    if (!value || value->type == XCB_ATOM_NONE) return {};
    return {value->type, value->format,
            std::string(static_cast<const char*>(xcb_get_property_value(value.get())),
                        xcb_get_property_value_length(value.get()))};
}

void Link::set_property(xcb_window_t window, xcb_atom_t name, const Property& value) const {
    const auto call = waiting();
    xcb_change_property(get(), XCB_PROP_MODE_REPLACE, window, name, value.type, value.format,
                        value.bytes.size() / (value.format / 8), value.bytes.data());
}

void Link::select(xcb_window_t window, uint32_t events) const {
    xcb_change_window_attributes(get(), window, XCB_CW_EVENT_MASK, &events);
}

void Link::send_message(xcb_window_t to, xcb_window_t about, xcb_atom_t type, std::array<uint32_t, 5> data) const {
    xcb_client_message_event_t message{
        .response_type = XCB_CLIENT_MESSAGE, .format = 32, .window = about, .type = type};
    std::ranges::copy(data, message.data.data32);
    const uint32_t mask = to == root() ? XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT | XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY : 0;
    xcb_send_event(get(), 0, to, mask, reinterpret_cast<const char*>(&message));
}

std::vector<xcb_window_t> Link::children(xcb_query_tree_cookie_t cookie) const {
    const auto tree = reply(xcb_query_tree_reply, cookie);
    if (!tree) return {};
    const xcb_window_t* first = xcb_query_tree_children(tree.get());
    return {first, first + tree->children_len};
}

}  // namespace stillclick::x11
