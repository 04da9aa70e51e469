#include "platform/x11/screen.hpp"

#include <xcb/damage.h>

namespace stillclick::x11 {
namespace {

bool has_compositor(Link& link) {
    const auto owner =
        link.reply(xcb_get_selection_owner_reply, xcb_get_selection_owner(link.get(), link.atom("_NET_WM_CM_S0")));
    return owner && owner->owner != XCB_NONE;
}

}  // namespace

X11Screen::X11Screen(Link& link, Stack& stack, posix::Watchable& app, std::function<void(xcb_window_t)> on_window)
    : link_(link),
      stack_(stack),
      app_(app),
      on_window_(std::move(on_window)),
      camera_(link),
      damage_event_(link.require(xcb_damage_id, "DAMAGE").first_event),
      composited_(has_compositor(link)) {
    link_.reply(xcb_damage_query_version_reply, xcb_damage_query_version(link_.get(), 1, 1));
    link_.listen([this](const Event& event) { notice(event); });
}

void X11Screen::notice(const Event& event) {
    const uint8_t type = event.response_type;
    if (type == damage_event_) {
        const auto& damage = as<xcb_damage_notify_event_t>(event);
        const auto mirror = mirrors_.find(damage.drawable);
        if (mirror == mirrors_.end()) return;
        mirror->second.damaged({damage.area.x, damage.area.y, damage.area.width, damage.area.height});
    } else if (type == XCB_DESTROY_NOTIFY) {
        // Its number may be given to a new window before the next look.
        mirrors_.erase(as<xcb_destroy_notify_event_t>(event).window);
    } else if (type == XCB_FOCUS_IN || type == XCB_FOCUS_OUT) {
        focus_changed_ = true;
        const auto& focus = as<xcb_focus_in_event_t>(event);
        if (focus.mode == XCB_NOTIFY_MODE_GRAB || focus.mode == XCB_NOTIFY_MODE_UNGRAB) {
            const bool taken = type == XCB_FOCUS_IN && focus.mode == XCB_NOTIFY_MODE_GRAB;
            keyboard_grabber_ = taken ? focus.event : xcb_window_t{XCB_NONE};
        }
    } else if (type == XCB_ENTER_NOTIFY || type == XCB_LEAVE_NOTIFY) {
        focus_changed_ |=
            focus_follows_pointer_ && as<xcb_enter_notify_event_t>(event).detail != XCB_NOTIFY_DETAIL_INFERIOR;
    }
}

Scene X11Screen::look() {
    Scene scene = observe();
    if (stack_.stale()) {
        // Windows moved while they were read. The second try holds them still, so that a flickering one cannot starve
        // it.
        for (auto& [id, mirror] : mirrors_) mirror.discard();
        link_.grabbed([&] { scene = observe(); });
    }
    for (const TopLevel& top : stack_.shown()) {
        Window& window = scene.windows.emplace_back(top.window);
        if (window.ours) mirrors_.at(window.id).publish(window);
    }
    return scene;
}

Scene X11Screen::observe() {
    xcb_connection_t* const x = link_.get();
    const auto pointer_asked = xcb_query_pointer(x, link_.root());
    const auto focus_asked = xcb_get_input_focus(x);
    // A grab for a window that is not shown always fails, and the way in which it does tells if another one is in
    // force.
    const auto grab_asked =
        xcb_grab_keyboard(x, 0, link_.own_window(), XCB_CURRENT_TIME, XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC);
    link_.dispatch();
    focus_changed_ = false;
    const auto pointer = link_.reply(xcb_query_pointer_reply, pointer_asked);
    const auto focus = link_.reply(xcb_get_input_focus_reply, focus_asked);
    const auto grab = link_.reply(xcb_grab_keyboard_reply, grab_asked);
    link_.dispatch();

    stack_.update();
    refresh_mirrors();
    focus_follows_pointer_ = focus->focus == XCB_INPUT_FOCUS_POINTER_ROOT || focus->focus == link_.root();
    const WindowId receiver = key_receiver(focus_follows_pointer_ ? pointer->child : focus->focus,
                                           grab && grab->status == XCB_GRAB_STATUS_ALREADY_GRABBED);
    link_.dispatch();
    return {.size = stack_.screen_size(), .focus = receiver, .pointer = {pointer->root_x, pointer->root_y}};
}

void X11Screen::refresh_mirrors() {
    const auto& shown = stack_.shown();
    std::erase_if(mirrors_, [&](const auto& entry) {
        return std::ranges::none_of(
            shown, [&](const TopLevel& top) { return top.window.ours && top.window.id == entry.first; });
    });
    Cover cover;
    for (const TopLevel& top : shown) {
        if (top.window.ours) {
            const auto [mirror, is_new] = mirrors_.try_emplace(top.window.id, link_, top.window.id);
            if (is_new) on_window_(top.window.id);
            mirror->second.refresh(top, cover, camera_);
        } else if (!composited_) {
            std::ranges::copy(without(top.hides, cover.all), std::back_inserter(cover.foreign));
        }
        std::ranges::copy(top.hides, std::back_inserter(cover.all));
    }
}

WindowId X11Screen::key_receiver(xcb_window_t focus, bool keyboard_grabbed) {
    const TopLevel* receiver = stack_.around(focus);
    if (keyboard_grabbed) {
        // The app's own menus take the keyboard on behalf of the window with the focus. Any other grab takes it away.
        const auto& shown = stack_.shown();
        const TopLevel* grabber = stack_.around(keyboard_grabber_);
        const auto popup =
            std::ranges::find(shown, WindowKind::popup, [](const TopLevel& top) { return top.window.kind; });
        if (!grabber && popup != shown.end()) grabber = &*popup;
        if (!grabber || !grabber->window.ours || !receiver || !receiver->window.ours) receiver = grabber;
    }
    return receiver ? receiver->window.id : 0;
}

Instant X11Screen::next_due() const {
    Instant due = Instant::max();
    for (const auto& [id, mirror] : mirrors_) due = std::min(due, mirror.due());
    return due;
}

bool X11Screen::wait_for_change(Instant deadline) {
    const auto changed = [&] {
        if (stack_.stale() || focus_changed_ || next_due() <= posix::now()) return true;
        // The end is a change only once, or every later wait would spin.
        return !end_seen_ && (end_seen_ = posix::readable(app_.end_descriptor()));
    };
    return link_.wait_until(changed, {std::min(deadline, next_due())}, end_seen_ ? -1 : app_.end_descriptor());
}

}  // namespace stillclick::x11
