#pragma once

#include <map>

#include "platform/desktop.hpp"
#include "platform/posix/program.hpp"
#include "platform/x11/mirror.hpp"
#include "platform/x11/stack.hpp"

namespace stillclick::x11 {

class X11Screen : public Screen {
public:
    /// `on_window` is told of each of the app's windows when it comes to be shown.
    X11Screen(Link& link, Stack& stack, posix::Watchable& app, std::function<void(xcb_window_t)> on_window);

    Scene look() override;
    bool wait_for_change(Instant deadline) override;
    void frozen(const std::function<void()>& act) override { link_.grabbed(act); }

private:
    void notice(const Event& event);
    /// Brings the stack and the mirrors up to date, and gives a scene without its windows.
    Scene observe();
    void refresh_mirrors();
    WindowId key_receiver(xcb_window_t focus, bool keyboard_grabbed);
    Instant next_due() const;

    Link& link_;
    Stack& stack_;
    posix::Watchable& app_;
    std::function<void(xcb_window_t)> on_window_;
    Camera camera_;
    uint8_t damage_event_;
    bool composited_;
    std::map<WindowId, Mirror> mirrors_;
    bool focus_changed_ = true;
    bool focus_follows_pointer_ = false;
    xcb_window_t keyboard_grabber_ = XCB_NONE;
    bool end_seen_ = false;
};

}  // namespace stillclick::x11
