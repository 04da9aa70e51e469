#include "platform/x11/stack.hpp"

#include <xcb/shape.h>

#include <ranges>

namespace stillclick::x11 {

Stack::Stack(Link& link, Ownership ours)
    : link_(link), reader_(link, std::move(ours)), shape_event_(link.require(xcb_shape_id, "SHAPE").first_event) {
    link_.listen([this](const Event& event) { notice(event); });
    link_.select(link_.root(),
                 XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_FOCUS_CHANGE);
    for (const xcb_window_t frame : link_.children(xcb_query_tree(link_.get(), link_.root()))) changed_.insert(frame);
}

void Stack::notice(const Event& event) {
    // Events that programs send, unlike the server's own, change nothing, and so the whole type is compared.
    switch (event.response_type) {
        case XCB_MAP_NOTIFY:
            if (const auto& map = as<xcb_map_notify_event_t>(event); map.event == link_.root())
                changed_.insert(map.window);
            [[fallthrough]];
        case XCB_UNMAP_NOTIFY:
        case XCB_CONFIGURE_NOTIFY:
        case XCB_CIRCULATE_NOTIFY:
        case XCB_GRAVITY_NOTIFY:
        case XCB_REPARENT_NOTIFY:
            // All of these begin alike.
            return notice_change(as<xcb_map_notify_event_t>(event).event, as<xcb_map_notify_event_t>(event).window);
        case XCB_PROPERTY_NOTIFY: {
            const auto& change = as<xcb_property_notify_event_t>(event);
            const auto frame = frame_of_.find(change.window);
            if (frame != frame_of_.end() && reader_.depends_on(change.atom, mapped_.at(frame->second).window.ours)) {
                changed_.insert(frame->second);
            }
            return;
        }
        default:
            if (event.response_type == shape_event_) {
                notice_change(link_.root(), as<xcb_shape_notify_event_t>(event).affected_window);
            }
    }
}

void Stack::notice_change(xcb_window_t source, xcb_window_t subject) {
    if (subject == link_.root()) reordered_ = true;
    if (const auto frame = frame_of_.find(subject); frame != frame_of_.end()) {
        changed_.insert(frame->second);
    } else if (mapped_.contains(source) && link_.client_of(source) != link_.client_of(subject)) {
        // A program's window has come into a frame that was empty.
        changed_.insert(source);
    }
}

void Stack::update() {
    if (!stale()) return;
    const auto root_asked = xcb_get_geometry(link_.get(), link_.root());
    order_ = link_.children(xcb_query_tree(link_.get(), link_.root()));
    if (const auto root = link_.reply(xcb_get_geometry_reply, root_asked)) size_ = {root->width, root->height};
    for (const xcb_window_t frame : changed_) {
        mapped_.erase(frame);
        std::erase_if(frame_of_, [&](const auto& entry) { return entry.second == frame; });
    }
    for (const xcb_window_t frame : order_) {
        if (changed_.contains(frame)) reread(frame);
    }
    changed_.clear();
    ancestors_.clear();
    reordered_ = false;
    list_shown();
}

void Stack::reread(xcb_window_t frame) {
    std::vector<xcb_window_t> sources;
    if (auto top = reader_.read(frame, sources)) {
        mapped_.emplace(frame, std::move(*top));
        for (const xcb_window_t source : sources) frame_of_[source] = frame;
    }
}

void Stack::list_shown() {
    shown_.clear();
    const Rect screen({}, size_);
    for (const xcb_window_t frame : std::views::reverse(order_)) {
        const auto found = mapped_.find(frame);
        if (found == mapped_.end()) continue;
        TopLevel top = found->second;
        // Toolkits keep windows of one pixel, or off the screen, to hold a focus or a grab.
        const bool helper = top.window.box.area() == 1;
        top.window.box &= screen;
        top.window.outer &= screen;
        if (helper || top.window.outer.empty()) continue;
        // Only its frame is on the screen, and that is the window manager's.
        if (top.window.box.empty()) top.window.ours = false;
        shown_.push_back(std::move(top));
    }
    for (TopLevel& top : shown_) {
        // Toolkits also name the root, or a hidden leader, as the owner.
        if (!frame_of_.contains(top.window.owner)) top.window.owner = 0;
    }
}

const TopLevel* Stack::around(xcb_window_t window) {
    const auto [known, is_new] = ancestors_.try_emplace(window, window);
    xcb_window_t& ancestor = known->second;
    while (is_new && ancestor != XCB_NONE && !frame_of_.contains(ancestor)) {
        const auto tree = link_.reply(xcb_query_tree_reply, xcb_query_tree(link_.get(), ancestor));
        ancestor = tree ? tree->parent : xcb_window_t{XCB_NONE};
    }
    if (ancestor == XCB_NONE) return nullptr;
    const auto top = std::ranges::find(shown_, frame_of_.at(ancestor), &TopLevel::frame);
    return top == shown_.end() ? nullptr : &*top;
}

}  // namespace stillclick::x11
