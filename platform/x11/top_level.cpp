#include "platform/x11/top_level.hpp"

#include <xcb/shape.h>

#include "platform/posix/process_table.hpp"
#include "platform/x11/text_property.hpp"

namespace stillclick::x11 {
namespace {

constexpr uint32_t client_events =
    XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE | XCB_EVENT_MASK_FOCUS_CHANGE;
constexpr uint32_t frame_events = XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE |
                                  XCB_EVENT_MASK_FOCUS_CHANGE | XCB_EVENT_MASK_ENTER_WINDOW |
                                  XCB_EVENT_MASK_LEAVE_WINDOW;
constexpr int deepest_client = 4;

/// A window's place, asked for in the constructor and waited for in `box`, so that several share a round trip.
class Placement {
public:
    Placement(const Link& link, xcb_window_t window)
        : link_(link),
          geometry_(xcb_get_geometry(link.get(), window)),
          origin_(xcb_translate_coordinates(link.get(), window, link.root(), 0, 0)) {}

    /// Inside its border, on the screen. Empty if the window is gone.
    Rect box(int* border = nullptr) const {
        const auto geometry = link_.reply(xcb_get_geometry_reply, geometry_);
        const auto origin = link_.reply(xcb_translate_coordinates_reply, origin_);
        if (!geometry || !origin) return {};
        if (border) *border = geometry->border_width;
        return {origin->dst_x, origin->dst_y, geometry->width, geometry->height};
    }

private:
    const Link& link_;
    xcb_get_geometry_cookie_t geometry_;
    xcb_translate_coordinates_cookie_t origin_;
};

/// On the screen, for a window whose inside is `inside`.
Region shape_of(const Link& link, xcb_shape_get_rectangles_cookie_t cookie, const Rect& inside, int border) {
    Region region;
    if (const auto shape = link.reply(xcb_shape_get_rectangles_reply, cookie)) {
        for (const auto& box : std::span(xcb_shape_get_rectangles_rectangles(shape.get()), shape->rectangles_len)) {
            region.emplace_back(inside.x + box.x, inside.y + box.y, box.width, box.height);
        }
    }
    // For a window without a shape, the server leaves out the right and the lower border.
    const Rect whole = grown(inside, border, border);
    return region == Region{Rect(whole.tl(), inside.br())} ? Region{whole} : clipped(region, {whole});
}

Rect without_shadow(const Rect& box, const std::vector<uint32_t>& shadow) {
    if (shadow.size() != 4) return box;
    const auto side = [&](size_t index) { return static_cast<int>(static_cast<uint16_t>(shadow[index])); };
    return box & Rect(box.x + side(0), box.y + side(2), box.width - side(0) - side(1), box.height - side(2) - side(3));
}

}  // namespace

TopLevelReader::TopLevelReader(Link& link, Ownership ours)
    : link_(link),
      ours_(std::move(ours)),
      names_{link.atom("_NET_WM_NAME"),  XCB_ATOM_WM_NAME,          link.atom("_NET_WM_WINDOW_TYPE"),
             link.atom("_NET_WM_STATE"), XCB_ATOM_WM_TRANSIENT_FOR, link.atom("_GTK_FRAME_EXTENTS")},
      wm_state_(link.atom("WM_STATE")) {}

bool TopLevelReader::depends_on(xcb_atom_t property, bool ours) const {
    return property == wm_state_ || property == names_[shadow] || (ours && std::ranges::count(names_, property) > 0);
}

/// A window manager marks the programs' windows with WM_STATE. A frame without one stands for itself.
xcb_window_t TopLevelReader::find_client(xcb_window_t frame, std::vector<xcb_window_t>& sources) {
    std::vector<xcb_window_t> level{frame};
    for (int depth = 0; depth < deepest_client && !level.empty(); ++depth) {
        std::vector<std::pair<xcb_get_property_cookie_t, xcb_query_tree_cookie_t>> asked;
        for (const xcb_window_t window : level) {
            if (link_.client_of(window) != link_.client_of(frame)) {
                link_.select(window, client_events);
                sources.push_back(window);
            }
            asked.emplace_back(link_.ask(window, wm_state_), xcb_query_tree(link_.get(), window));
        }
        xcb_window_t client = XCB_NONE;
        std::vector<xcb_window_t> below;
        for (size_t index = 0; index < level.size(); ++index) {
            if (link_.answer(asked[index].first).type != XCB_ATOM_NONE) client = level[index];
            std::ranges::copy(link_.children(asked[index].second), std::back_inserter(below));
        }
        if (client) return client;
        level = std::move(below);
    }
    return frame;
}

std::optional<TopLevel> TopLevelReader::read(xcb_window_t frame, std::vector<xcb_window_t>& sources) {
    xcb_connection_t* const x = link_.get();
    const auto outside = link_.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(x, frame));
    if (!outside || outside->map_state != XCB_MAP_STATE_VIEWABLE) return std::nullopt;
    // Events are asked for before anything is read, so that no change falls between the two.
    link_.select(frame, frame_events);
    xcb_shape_select_input(x, frame, 1);
    sources.push_back(frame);
    const xcb_window_t client = find_client(frame, sources);

    const Placement frame_place(link_, frame);
    const Placement client_place(link_, client);
    const auto inside_asked = xcb_get_window_attributes(x, client);
    const auto bounding_asked = xcb_shape_get_rectangles(x, frame, XCB_SHAPE_SK_BOUNDING);
    const auto input_asked = xcb_shape_get_rectangles(x, frame, XCB_SHAPE_SK_INPUT);
    const auto shadow_asked = link_.ask(client, names_[shadow]);
    int border = 0;
    const Rect frame_box = frame_place.box(&border);
    const Rect client_box = client_place.box();
    const auto inside = link_.reply(xcb_get_window_attributes_reply, inside_asked);

    const Region bounding = shape_of(link_, bounding_asked, frame_box, border);
    const Rect takes_input = extents(shape_of(link_, input_asked, frame_box, border)) & extents(bounding);
    const Rect content = without_shadow(client_box, link_.answer(shadow_asked).numbers());

    TopLevel top{
        .window = {.id = client, .process = link_.process_of(client)}, .frame = frame, .origin = client_box.tl()};
    if (outside->_class != XCB_WINDOW_CLASS_INPUT_ONLY) {
        top.hides = content == client_box ? bounding : clipped(bounding, {content});
    }
    Window& window = top.window;
    window.outer = extents(top.hides) | takes_input;
    window.box = content & frame_box;
    // A window that is rolled up leaves only the window manager's frame.
    window.ours = inside && inside->map_state == XCB_MAP_STATE_VIEWABLE && ours_(window.process);
    describe(window, inside && inside->override_redirect);
    return top;
}

void TopLevelReader::describe(Window& window, bool unmanaged) {
    std::array<xcb_get_property_cookie_t, shadow> asked{};
    std::array<Property, shadow> values;
    for (size_t index = 0; index < asked.size(); ++index) asked[index] = link_.ask(window.id, names_[index]);
    for (size_t index = 0; index < asked.size(); ++index) values[index] = link_.answer(asked[index]);

    const auto is = [&](const std::string& kind) {
        return values[type].has(link_.atom("_NET_WM_WINDOW_TYPE_" + kind));
    };
    window.modal = values[state].has(link_.atom("_NET_WM_STATE_MODAL"));
    window.splash = is("SPLASH");
    window.owner = values[transient_for].first();
    if (is("TOOLTIP") || is("DND")) {
        window.kind = WindowKind::tooltip;
    } else if (unmanaged) {
        window.kind = WindowKind::popup;
    } else if (is("DIALOG") || window.modal || window.owner) {
        window.kind = WindowKind::dialog;
    }
    const Property& title = values[values[net_name].bytes.empty() ? name : net_name];
    window.title = window.ours ? text_of(link_, title) : program_name(window);
}

std::string TopLevelReader::program_name(const Window& window) {
    // WM_CLASS is an instance, which a browser names after its page, and then the class.
    Property names = link_.property(window.id, "WM_CLASS");
    names.bytes.erase(0, names.bytes.find('\0') + 1);
    std::erase(names.bytes, '\0');
    if (names.bytes.empty()) names.bytes = posix::name_of(window.process);
    return text_of(link_, names);
}

}  // namespace stillclick::x11
