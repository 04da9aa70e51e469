#include "platform/atspi/tree.hpp"

namespace stillclick::atspi {
namespace {

constexpr int most_children_to_list = 128;
/// Ends the walk of a tree that holds itself.
constexpr int deepest_level = 200;
constexpr double far = 1e9;
const Extent everywhere{-far, -far, 2 * far, 2 * far};

std::vector<Glance> glance_at_all(const Program& program, const Node& parent, const dbus::Message& children) {
    std::vector<Glance> glances;
    children.enter();
    while (auto child = children.object()) glances.emplace_back(program, parent, std::move(*child));
    return glances;
}

std::vector<Node> those_in_sight(const Program& program, const Node& parent, std::vector<Glance>& glances) {
    std::vector<Node> nodes;
    for (Glance& glance : glances) {
        Node node = glance.get();
        // In GTK 3 a viewport that is scrolled far says that it is out of sight, and so does the selected tab of a
        // notebook whose tabs are hidden. What they hold is shown all the same.
        const bool veil = node.extent.empty() &&
                          (node.is(State::selected) || (parent.kind == Kind::scroll_pane && node.is(State::visible)));
        if (program.in_sight(node) || veil) nodes.push_back(std::move(node));
    }
    return nodes;
}

void identify(const Program& program, const std::vector<Node*>& nodes) {
    struct Questions {
        dbus::Pending kind, name, child_count;
    };
    std::vector<Questions> asked;
    asked.reserve(nodes.size());
    for (const Node* node : nodes) {
        asked.push_back({program.bus.call(node->object, accessible_interface, "GetRole"),
                         program.bus.property(node->object, accessible_interface, "Name"),
                         program.bus.property(node->object, accessible_interface, "ChildCount")});
    }
    for (size_t i = 0; i < nodes.size(); ++i) {
        nodes[i]->kind = static_cast<Kind>(asked[i].kind.get().number().value_or(0));
        nodes[i]->name = asked[i].name.get().text();
        nodes[i]->child_count = static_cast<int>(asked[i].child_count.get().number().value_or(0));
    }
}

bool opens_popup(const Node& node, const Node& parent) {
    if (parent.kind == Kind::combo_box && (node.kind == Kind::menu || node.kind == Kind::list)) return true;
    // Swing draws a menu into a layer of its window.
    if (node.on_web_page || (node.in_layers && node.kind == Kind::popup_menu)) return false;
    return node.kind == Kind::menu || node.kind == Kind::popup_menu || node.name == "GtkPopoverContent";
}

bool scrolls(Kind kind) {
    return kind == Kind::scroll_pane || kind == Kind::document_web || kind == Kind::list || kind == Kind::table ||
           kind == Kind::tree || kind == Kind::tree_table;
}

/// Works out what a node hands down to its children.
void settle(Node& node, const Node& parent) {
    if (node.kind == Kind::document_web && !node.on_web_page) {
        node.on_web_page = true;
        // Chromium measures a page in pixels and the window around it in scaled units. The page fills its parent.
        if (!parent.extent.empty() && node.extent.width > parent.extent.width * 1.05) {
            node.zoom = node.extent.width / parent.extent.width;
            node.extent = {node.extent.tl() / node.zoom, node.extent.br() / node.zoom};
        }
    }
    node.in_layers = parent.in_layers || parent.kind == Kind::layered_pane;
    node.opens_popup = opens_popup(node, parent);
    node.in_long_list = parent.child_count > most_children_to_list;
}

Extent clip_within(const Node& node) {
    if (node.opens_popup) return everywhere;
    const bool may_overflow = node.on_web_page && node.kind != Kind::document_web;
    return scrolls(node.kind) && !may_overflow && !node.extent.empty() ? node.clip & node.extent : node.clip;
}

void read_children(const Program& program, const std::vector<Node*>& parents) {
    std::vector<std::pair<Node*, dbus::Pending>> lists;
    for (Node* parent : parents) {
        if (parent->child_count > most_children_to_list) {
            parent->children = search_children(program, *parent);
        } else {
            lists.emplace_back(parent, program.bus.call(parent->object, accessible_interface, "GetChildren"));
        }
    }
    std::vector<std::vector<Glance>> glances;
    glances.reserve(lists.size());
    for (auto& [parent, list] : lists) glances.push_back(glance_at_all(program, *parent, list.get()));
    for (size_t i = 0; i < lists.size(); ++i)
        lists[i].first->children = those_in_sight(program, *lists[i].first, glances[i]);
}

}  // namespace

bool offers(const dbus::Message& interfaces, std::string_view wanted) {
    interfaces.enter();
    for (std::string name; !(name = interfaces.text()).empty();) {
        if (name == wanted) return true;
    }
    return false;
}

bool Program::in_sight(const Node& node) const {
    return shows(node) && (node.extent.empty() || !(node.extent & node.clip).empty());
}

Glance::Glance(const Program& program, const Node& parent, dbus::Object child)
    : node_{.object = std::move(child),
            .clip = clip_within(parent),
            .zoom = parent.zoom,
            .on_web_page = parent.on_web_page},
      states_(program.bus.call(node_.object, accessible_interface, "GetState")),
      extent_(program.bus.call(node_.object, component_interface, "GetExtents", "u", program.coordinates())) {}

Node Glance::get() {
    const dbus::Message states = states_.get();
    states.enter();
    node_.states = states.number().value_or(0);
    // GTK 3 puts what is out of sight at the lowest possible position.
    if (Rect box; extent_.get().read("(iiii)", &box.x, &box.y, &box.width, &box.height) && box.x > -far) {
        node_.extent = {box.x / node_.zoom, box.y / node_.zoom, box.width / node_.zoom, box.height / node_.zoom};
    }
    return std::move(node_);
}

std::vector<Node> read_windows(const Program& program, const dbus::Object& root) {
    const Node screen{.clip = everywhere};
    auto glances = glance_at_all(program, screen, program.bus.call(root, accessible_interface, "GetChildren").get());
    std::vector<Node> windows = those_in_sight(program, screen, glances);
    std::vector<Node*> all;
    all.reserve(windows.size());
    for (Node& window : windows) all.push_back(&window);
    identify(program, all);
    return windows;
}

void read_descendants(const Program& program, Node& window, bool with_popups) {
    // The window's own extent may be misplaced.
    const Extent& own = window.extent;
    if (!own.empty()) window.clip = {own.x - own.width, own.y - own.height, 3 * own.width, 3 * own.height};
    std::vector<Node*> level{&window};
    for (int depth = 0; !level.empty() && depth < deepest_level; ++depth) {
        std::erase_if(level, [&](const Node* node) {
            return node->child_count <= 0 || node->kind == Kind::scroll_bar || (node->opens_popup && !with_popups);
        });
        read_children(program, level);
        std::vector<Node*> next;
        for (Node* parent : level) {
            for (Node& child : parent->children) next.push_back(&child);
        }
        identify(program, next);
        for (Node* parent : level) {
            for (Node& child : parent->children) settle(child, *parent);
        }
        level = std::move(next);
    }
}

}  // namespace stillclick::atspi
