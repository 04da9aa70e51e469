#pragma once

#include "platform/scene.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// Of a longer text, only this many characters are read.
inline constexpr size_t longest_value = 10'000;

/// What a widget is that only holds others.
enum class Container {
    none,
    group,    ///< a box, a card, a frame, a page
    row,      ///< of a list or a table
    list,     ///< a list, a table or a tree
    bar,      ///< of tools, menus or tabs
    dialog,   ///< one that is drawn within its window
    message,  ///< a status bar, an alert, a toast
};

/// What a toolkit says of one thing that it shows.
struct Widget {
    std::string handle;
    Role role = Role::area;
    std::string name;
    std::string value;  ///< the text in a field or a cell; never that of a password field
    /// In the window's pixels, as far as the toolkit's own figures tell. They may be scaled or shifted, so a caller
    /// checks them against the pixels.
    Rect box;
    bool enabled = true;
    bool focused = false;
    bool checked = false;  ///< or pressed, for a toggle button
    bool password = false;
    bool selected = false;
    bool header = false;      ///< of a column or a row
    bool addressed = false;   ///< it is a spreadsheet's cell, whose name is its address
    bool has_parts = false;   ///< the point within it matters, as in a spin box or a date field
    bool clipped = false;     ///< a scrolling area or the window's edge hides some of it, and `box` is the rest
    bool multi_line = false;  ///< it is a field in which Enter begins a line
    bool scrolls = false;     ///< it is a container that shows only a part of what it holds
    Container container = Container::none;  ///< a container has the role `area`, and no name
    int parent = -1;                        ///< its index among the window's widgets
};

/// The accessibility tree. One thread at a time may use it.
class Widgets {
public:
    virtual ~Widgets() = default;
    /// The widgets that the window shows, each followed by its descendants. Empty if it has no tree, or does not give
    /// the whole of it by the deadline.
    virtual std::vector<Widget> in(const Window& window, Instant deadline) = 0;
    /// Has the widget do what a click on it would.
    virtual bool invoke(const Widget& widget, Instant deadline) = 0;
    virtual bool set_text(const Widget& widget, const std::string& text, Instant deadline) = 0;
};

}  // namespace stillclick
