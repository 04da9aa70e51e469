#pragma once

#include <unordered_map>

#include "platform/desktop.hpp"
#include "platform/x11/stack.hpp"

namespace stillclick::x11 {

class X11Windows : public Windows {
public:
    X11Windows(Link& link, Stack& stack);

    void bring_forward(WindowId window) override;
    void close(WindowId window) override;
    Answer caught_up(WindowId window, Instant deadline) override;
    bool is_pointer_grabbed() override;

    /// Starts to find out whether the window's program answers, without waiting for it.
    void greet(xcb_window_t window);
    /// Says that input has just been delivered. The first ping of caught_up() goes out now, and costs no wait.
    void ping_ahead();
    /// More input has followed, of which that ping tells nothing.
    void forget_ping_ahead();
    /// Waits until the app has read the input so far: for its answer or, where it gives none, until it is idle.
    bool settle(posix::Limit limit);

private:
    struct Peer {
        uint32_t pinged = 0;
        uint32_t answered = 0;
        bool pinged_ahead = false;
        std::optional<bool> delegates;
    };

    void notice(const Event& event);
    bool understands_ping(xcb_window_t window);
    void send_ping(xcb_window_t window, Peer& peer);
    Answer ping(xcb_window_t window, posix::Limit limit, bool first_is_sent = false);
    bool wait_until_idle(int process, posix::Limit limit);
    bool manager_activates();

    Link& link_;
    Stack& stack_;
    xcb_atom_t protocols_;
    xcb_atom_t ping_;
    uint32_t serial_ = 0;
    std::unordered_map<xcb_window_t, Peer> peers_;  ///< the windows that can be pinged
};

}  // namespace stillclick::x11
