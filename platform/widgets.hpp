#pragma once

#include "platform/scene.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// What a toolkit says of one thing that it shows.
struct Widget {
    std::string handle;
    Role role = Role::area;
    std::string name;
    std::string value;  ///< the text in a field; never that of a password field
    /// In the window's pixels, as far as the toolkit's own figures tell. They may be scaled or shifted, so a caller
    /// checks them against the pixels.
    Rect box;
    bool enabled = true;
    bool focused = false;
    bool checked = false;  ///< or pressed, for a toggle button
    bool password = false;
};

/// The accessibility tree. One thread at a time may use it.
class Widgets {
public:
    virtual ~Widgets() = default;
    /// The widgets that the window shows, parents before children, without mere containers. Empty if it has no tree,
    /// or does not give the whole of it by the deadline.
    virtual std::vector<Widget> in(const Window& window, Instant deadline) = 0;
    /// Has the widget do what a click on it would.
    virtual bool invoke(const Widget& widget, Instant deadline) = 0;
    virtual bool set_text(const Widget& widget, const std::string& text, Instant deadline) = 0;
};

}  // namespace stillclick
