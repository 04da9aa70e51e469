#include "platform/x11/windows.hpp"

#include <utility>

#include "platform/posix/process_table.hpp"

namespace stillclick::x11 {
namespace {

/// Qt answers a ping as it reads it, before it has handled the input that it read along with it.
constexpr int pings_in_a_row = 2;
/// A program that sleeps may only be waiting for the server, so it has to be found asleep several times running.
constexpr int idle_looks = 4;
constexpr Duration idle_look_interval = 1ms;

/// A program that loses the processor as it answers would read the next ping along with the first. So that is held back
/// until the program has gone to sleep, or has run on.
bool let_run_on(int process, posix::Limit limit) {
    constexpr Duration enough = 1ms;
    const std::optional<Duration> began = posix::running_time(process);
    const auto has_run_on = [&] {
        const std::optional<Duration> now = posix::running_time(process);
        return !now || *now >= *began + enough;
    };
    return !began || posix::keep_trying(has_run_on, enough / 10, limit);
}

}  // namespace

X11Windows::X11Windows(Link& link, Stack& stack)
    : link_(link), stack_(stack), protocols_(link.atom("WM_PROTOCOLS")), ping_(link.atom("_NET_WM_PING")) {
    link_.listen([this](const Event& event) { notice(event); });
}

void X11Windows::notice(const Event& event) {
    if (event.response_type == XCB_DESTROY_NOTIFY) peers_.erase(as<xcb_destroy_notify_event_t>(event).window);
    if (type_of(event) != XCB_CLIENT_MESSAGE) return;
    const auto& message = as<xcb_client_message_event_t>(event);
    if (message.type != protocols_ || message.data.data32[0] != ping_) return;
    // The window manager's pings are answered here too, with its own numbers.
    const auto peer = peers_.find(message.data.data32[2]);
    if (peer != peers_.end() && message.data.data32[1] <= peer->second.pinged) {
        peer->second.answered = std::max(peer->second.answered, message.data.data32[1]);
    }
}

/// It cannot simply be tried: some programs take any WM_PROTOCOLS message as the order to close.
bool X11Windows::understands_ping(xcb_window_t window) {
    if (link_.answer(link_.ask(window, protocols_)).has(ping_)) return true;
    // Tk answers without saying so. Each Tk program has a hidden window with this property.
    return std::ranges::any_of(link_.children(xcb_query_tree(link_.get(), link_.root())), [&](xcb_window_t other) {
        return link_.client_of(other) == link_.client_of(window) && link_.property(other, "TK_APPLICATION").type;
    });
}

void X11Windows::send_ping(xcb_window_t window, Peer& peer) {
    peer.pinged = ++serial_;
    link_.send_message(window, window, protocols_, {ping_, peer.pinged, window});
}

/// A grab for a window that is not shown always fails, and says so otherwise if another one is in force.
bool X11Windows::is_pointer_grabbed() {
    const auto grab = link_.reply(xcb_grab_pointer_reply,
                                  xcb_grab_pointer(link_.get(), 0, link_.own_window(), 0, XCB_GRAB_MODE_ASYNC,
                                                   XCB_GRAB_MODE_ASYNC, XCB_NONE, XCB_NONE, XCB_CURRENT_TIME));
    return grab && grab->status == XCB_GRAB_STATUS_ALREADY_GRABBED;
}

void X11Windows::greet(xcb_window_t window) {
    if (understands_ping(window)) send_ping(window, peers_[window]);
}

void X11Windows::ping_ahead() {
    for (const TopLevel& top : stack_.shown()) {
        const auto peer = peers_.find(top.window.id);
        if (peer == peers_.end() || peer->second.answered == 0) continue;
        send_ping(peer->first, peer->second);
        peer->second.pinged_ahead = true;
    }
    link_.send();
}

void X11Windows::forget_ping_ahead() {
    for (auto& [window, peer] : peers_) peer.pinged_ahead = false;
}

Answer X11Windows::ping(xcb_window_t window, posix::Limit limit, bool first_is_sent) {
    const auto known_to_answer = [&] {
        return peers_.contains(window) && std::ranges::any_of(peers_, [&](const auto& peer) {
                   return peer.second.answered && link_.client_of(peer.first) == link_.client_of(window);
               });
    };
    // The answer to the greeting may be waiting to be read.
    if (!known_to_answer() && !link_.wait_until(known_to_answer, posix::within(0s))) return Answer::unknown;
    for (int round = 0; round < pings_in_a_row; ++round) {
        if (round > 0 && !let_run_on(link_.process_of(window), limit)) return Answer::no;
        if (round > 0 || !first_is_sent) send_ping(window, peers_.at(window));
        const auto over = [&] {
            return !peers_.contains(window) || peers_.at(window).answered == peers_.at(window).pinged;
        };
        if (!link_.wait_until(over, limit)) return Answer::no;
        if (!peers_.contains(window)) return Answer::unknown;
    }
    return Answer::yes;
}

bool X11Windows::wait_until_idle(int process, posix::Limit limit) {
    int looks = 0;
    const auto idle = [&] {
        link_.sync();
        looks = posix::asleep(process) ? looks + 1 : 0;
        return looks == idle_looks;
    };
    return posix::keep_trying(idle, idle_look_interval, limit);
}

Answer X11Windows::caught_up(WindowId window, Instant deadline) {
    const bool first_is_sent = peers_.contains(window) && std::exchange(peers_.at(window).pinged_ahead, false);
    const Answer answer = ping(window, {deadline}, first_is_sent);
    if (answer != Answer::yes) return answer;
    // A browser or a terminal answers as soon as it has passed the input on to another process.
    std::optional<bool>& delegates = peers_.at(window).delegates;
    if (!delegates) delegates = !posix::descendants_of(link_.process_of(window)).empty();
    return *delegates ? Answer::unknown : Answer::yes;
}

bool X11Windows::settle(posix::Limit limit) {
    std::unordered_map<int, bool> settled;
    for (const TopLevel& top : stack_.shown()) {
        if (!top.window.ours || settled[top.window.process]) continue;
        const Answer answer = ping(top.window.id, limit);
        if (answer == Answer::no) return false;
        settled[top.window.process] = answer == Answer::yes;
    }
    return std::ranges::all_of(settled,
                               [&](const auto& one) { return one.second || wait_until_idle(one.first, limit); });
}

bool X11Windows::manager_activates() {
    // The property outlives a window manager that has gone.
    const auto root =
        link_.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(link_.get(), link_.root()));
    return root && (root->all_event_masks & XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT) &&
           link_.property(link_.root(), "_NET_SUPPORTED").has(link_.atom("_NET_ACTIVE_WINDOW"));
}

void X11Windows::close(WindowId window) {
    link_.send_message(window, window, protocols_, {link_.atom("WM_DELETE_WINDOW"), XCB_CURRENT_TIME});
    link_.send();
}

void X11Windows::bring_forward(WindowId window) {
    const TopLevel* top = stack_.around(window);
    const bool popup = top && (top->window.kind == WindowKind::popup || top->window.kind == WindowKind::tooltip);
    if (!popup && manager_activates()) {
        // Window managers may refuse a program that asks for itself, but not a pager, which speaks for the user.
        constexpr uint32_t from_pager = 2;
        link_.send_message(link_.root(), window, link_.atom("_NET_ACTIVE_WINDOW"), {from_pager, XCB_CURRENT_TIME});
    } else {
        const uint32_t above = XCB_STACK_MODE_ABOVE;
        xcb_configure_window(link_.get(), window, XCB_CONFIG_WINDOW_STACK_MODE, &above);
        // A menu closes when its owner loses the focus.
        if (!popup) xcb_set_input_focus(link_.get(), XCB_INPUT_FOCUS_POINTER_ROOT, window, XCB_CURRENT_TIME);
    }
    link_.send();
}

}  // namespace stillclick::x11
