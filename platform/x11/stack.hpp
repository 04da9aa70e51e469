#pragma once

#include <unordered_map>
#include <unordered_set>

#include "platform/x11/top_level.hpp"

namespace stillclick::x11 {

/// The top-level windows of a screen, kept up to date from events.
class Stack {
public:
    Stack(Link& link, Ownership ours);

    /// Whether an event since the last update may have changed what is shown.
    bool stale() const { return reordered_ || !changed_.empty(); }
    /// Reads again what events have named.
    void update();

    Size screen_size() const { return size_; }
    /// Topmost first, clipped to the screen.
    const std::vector<TopLevel>& shown() const { return shown_; }
    /// The shown window that this one is, frames or lies in; null if there is none.
    const TopLevel* around(xcb_window_t window);

private:
    void notice(const Event& event);
    void notice_change(xcb_window_t source, xcb_window_t subject);
    void reread(xcb_window_t frame);
    void list_shown();

    Link& link_;
    TopLevelReader reader_;
    uint8_t shape_event_;
    Size size_;
    std::vector<xcb_window_t> order_;  ///< the root's children, lowest first
    std::unordered_map<xcb_window_t, TopLevel> mapped_;
    std::unordered_map<xcb_window_t, xcb_window_t> frame_of_;   ///< for the windows that events come from
    std::unordered_map<xcb_window_t, xcb_window_t> ancestors_;  ///< what `around` has found since the last update
    std::unordered_set<xcb_window_t> changed_;
    bool reordered_ = true;
    std::vector<TopLevel> shown_;
};

}  // namespace stillclick::x11
