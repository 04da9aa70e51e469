#pragma once

#include <vector>

#include "base/geometry.hpp"
#include "platform/atspi/protocol.hpp"
#include "platform/dbus/bus.hpp"

namespace stillclick::atspi {

/// A box in the toolkit's own units.
using Extent = cv::Rect2d;

struct Node {
    dbus::Object object;
    uint64_t states = 0;
    Extent extent;  ///< empty if it has none
    Kind kind = Kind::invalid;
    std::string name;
    int child_count = 0;
    Extent clip;      ///< what the scrolling areas around it let through
    double zoom = 1;  ///< the units that it reports, per unit of its window; `extent` is already divided by this
    bool on_web_page = false;
    bool in_long_list = false;
    bool in_layers = false;
    bool opens_popup = false;    ///< its children are shown in a window of their own
    std::vector<Node> children;  ///< those in sight

    bool is(State state) const { return (states >> static_cast<int>(state) & 1U) != 0; }
};

/// Looks through an answer to GetInterfaces. GTK 3 logs a critical error if it is asked for a property that it lacks.
bool offers(const dbus::Message& interfaces, std::string_view wanted);

/// One program on the accessibility bus.
struct Program {
    dbus::Bus& bus;
    /// GTK 4 knows no screen positions, and some versions say `visible` for `showing` and name widgets by their class.
    bool gtk4 = false;

    uint32_t coordinates() const { return gtk4 ? window_coordinates : screen_coordinates; }
    bool shows(const Node& node) const { return node.is(gtk4 ? State::visible : State::showing); }
    bool in_sight(const Node& node) const;
};

/// The state and extent of one child, asked for but not yet waited for.
class Glance {
public:
    Glance(const Program& program, const Node& parent, dbus::Object child);
    Node get();

private:
    Node node_;
    dbus::Pending states_;
    dbus::Pending extent_;
};

/// The program's windows that are shown, without their children.
std::vector<Node> read_windows(const Program& program, const dbus::Object& root);

/// Adds the descendants that are in sight, a level at a time. Those in pop-up windows only on request.
void read_descendants(const Program& program, Node& window, bool with_popups);

/// The children in sight of a node that has too many to ask each one, at a cost that hardly grows with their number.
std::vector<Node> search_children(const Program& program, const Node& parent);

}  // namespace stillclick::atspi
