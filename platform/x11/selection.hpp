#pragma once

#include <map>

#include "platform/x11/link.hpp"

namespace stillclick::x11 {

/// What a selection holds, in each of the forms that it is offered in.
using Offer = std::map<xcb_atom_t, Property>;

/// Asks the owners of selections for their content.
class SelectionReader {
public:
    explicit SelectionReader(const DisplayAddress& address);

    /// Absent if there is no owner, or if it refuses, is too slow or has more than the limit of 64 MiB.
    std::optional<Property> read(const std::string& selection, xcb_atom_t form, posix::Limit limit);
    std::optional<std::string> text(const std::string& selection, posix::Limit limit);
    /// As many forms as can be had by the limit, text first.
    Offer everything(const std::string& selection, posix::Limit limit);

private:
    Property take();

    Link link_;
    xcb_atom_t inbox_;
    std::optional<bool> converted_;
    bool piece_came_ = false;
};

/// Holds the clipboard and answers the programs that ask for it, while `link()` is waited on.
class ClipboardOwner {
public:
    /// `on_taken` is told of each window that has been given the whole content in some form.
    ClipboardOwner(const DisplayAddress& address, std::function<void(xcb_window_t)> on_taken);

    Link& link() { return link_; }
    /// An empty offer gives the clipboard up.
    void offer(Offer content);
    bool owns() const { return owns_; }

private:
    struct Transfer {
        Property content;
        size_t sent = 0;
    };

    void notice(const Event& event);
    bool convert(xcb_window_t requestor, xcb_atom_t form, xcb_atom_t property);
    void send_piece(xcb_window_t requestor, xcb_atom_t property);

    Link link_;
    std::function<void(xcb_window_t)> on_taken_;
    Offer content_;
    bool owns_ = false;
    std::map<std::pair<xcb_window_t, xcb_atom_t>, Transfer> transfers_;
};

}  // namespace stillclick::x11
