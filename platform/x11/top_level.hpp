#pragma once

#include <functional>
#include <optional>

#include "platform/region.hpp"
#include "platform/scene.hpp"
#include "platform/x11/link.hpp"

namespace stillclick::x11 {

using Ownership = std::function<bool(int process)>;

/// A mapped child of the root: a program's window, or a window manager's frame with one in it.
struct TopLevel {
    Window window;       ///< without pixels, and not yet clipped to the screen
    xcb_window_t frame;  ///< the child of the root
    Point origin;        ///< of the program's window on the screen, shadow included
    Region hides;        ///< where it keeps what is beneath it from being seen
};

/// Reads top-level windows, and has the server report whatever would change them.
class TopLevelReader {
public:
    TopLevelReader(Link& link, Ownership ours);

    /// Absent if it is not mapped. `sources` gets the windows whose events concern it.
    std::optional<TopLevel> read(xcb_window_t frame, std::vector<xcb_window_t>& sources);
    /// Whether a change of this property can change what `read` gives.
    bool depends_on(xcb_atom_t property, bool ours) const;

private:
    xcb_window_t find_client(xcb_window_t frame, std::vector<xcb_window_t>& sources);
    void describe(Window& window, bool unmanaged);
    std::string program_name(const Window& window);

    Link& link_;
    Ownership ours_;
    enum Name { net_name, name, type, state, transient_for, shadow, count };
    std::array<xcb_atom_t, count> names_;
    xcb_atom_t wm_state_;
};

}  // namespace stillclick::x11
