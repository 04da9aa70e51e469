#include "platform/vnc/viewer.hpp"

#include <array>
#include <opencv2/imgproc.hpp>

#include "base/errors.hpp"
#include "platform/posix/wait.hpp"

namespace stillclick::vnc {
namespace {

x11::DisplayAddress local_display(const Environment& environment) {
    const std::string name = value_of(environment, "DISPLAY");
    if (name.empty()) throw MachineError("there is no display to show the remote screen on: DISPLAY is not set");
    return {name};
}

double scale_to_fit(Size picture, Size room) {
    return std::min({1.0, 1.0 * room.width / picture.width, 1.0 * room.height / picture.height});
}

int type_of(const xcb_generic_event_t& event) { return event.response_type & 0x7f; }

}  // namespace

Viewer::Viewer(const std::string& title, Size size, const Environment& environment)
    : connection_(local_display(environment)),
      keyboard_connection_(local_display(environment)),
      keyboard_(keyboard_connection_),
      composer_(environment),
      window_(xcb_generate_id(connection_.get())),
      context_(xcb_generate_id(connection_.get())) {
    xcb_connection_t* const x = connection_.get();
    const xcb_screen_t& screen = connection_.screen();
    size_ = cv::Size2d(size) * scale_to_fit(size, {screen.width_in_pixels, screen.height_in_pixels});
    const std::array<uint32_t, 2> values{
        screen.black_pixel, XCB_EVENT_MASK_EXPOSURE | XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_KEY_PRESS |
                                XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE |
                                XCB_EVENT_MASK_POINTER_MOTION};
    xcb_create_window(x, XCB_COPY_FROM_PARENT, window_, screen.root, 0, 0, size_.width, size_.height, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, screen.root_visual, XCB_CW_BACK_PIXEL | XCB_CW_EVENT_MASK,
                      values.data());
    xcb_create_gc(x, context_, window_, 0, nullptr);
    set_property("WM_NAME", "STRING", title);
    set_property("WM_CLASS", "STRING", std::string_view("stillclick\0stillclick\0", 22));
    const xcb_atom_t closing = connection_.atom("WM_DELETE_WINDOW");
    xcb_change_property(x, XCB_PROP_MODE_REPLACE, window_, connection_.atom("WM_PROTOCOLS"), XCB_ATOM_ATOM, 32, 1,
                        &closing);
    xcb_map_window(x, window_);
    connection_.sync();
}

void Viewer::set_property(const std::string& name, const std::string& type, std::string_view text) {
    xcb_change_property(connection_.get(), XCB_PROP_MODE_REPLACE, window_, connection_.atom(name),
                        connection_.atom(type), 8, text.size(), text.data());
}

double Viewer::scale() const { return scale_to_fit(picture_.size(), size_); }

void Viewer::paint(const Image& picture, const Region& changed) {
    const bool is_resized = picture.size() != picture_.size();
    picture_ = picture;
    if (is_resized) return draw_all();
    for (const Rect& box : changed) draw(box);
}

void Viewer::draw_all() {
    xcb_clear_area(connection_.get(), 0, window_, 0, 0, 0, 0);
    if (!picture_.empty()) draw(bounds(picture_));
}

/// A scaled box is drawn by a mapping of the whole picture, so that it meets its neighbours without a seam.
void Viewer::draw(const Rect& box) {
    const double factor = scale();
    const Rect place = grown({box.tl() * factor, box.br() * factor}, 1, 1) & Rect({}, bounds(picture_).br() * factor);
    // A request has a limit on its size.
    constexpr int rows_at_once = 64;
    for (int y = place.y; y < place.br().y && !place.empty(); y += rows_at_once) {
        Image strip;
        cv::warpAffine(picture_, strip, cv::Matx23d(factor, 0, -place.x, 0, factor, -y),
                       {place.width, std::min(rows_at_once, place.br().y - y)});
        xcb_put_image(connection_.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, window_, context_, strip.cols, strip.rows,
                      static_cast<int16_t>(place.x), static_cast<int16_t>(y), 0, connection_.screen().root_depth,
                      strip.total() * strip.elemSize(), strip.data);
    }
    connection_.flush();
}

Point Viewer::in_picture(int x, int y) const {
    const Point point = cv::Point2d(x, y) / scale();
    return {std::clamp(point.x, 0, picture_.cols - 1), std::clamp(point.y, 0, picture_.rows - 1)};
}

std::optional<Viewer::Act> Viewer::act_of(const xcb_button_press_event_t& event, bool down) const {
    const Point at = in_picture(event.event_x, event.event_y);
    const Modifiers held = x11::modifiers_of(event.state);
    if (down && (event.event_x >= picture_.cols * scale() || event.event_y >= picture_.rows * scale())) return {};
    if (event.detail < XCB_BUTTON_INDEX_4) return ButtonChanged{at, static_cast<Button>(event.detail - 1), down, held};
    const std::array<Point, 4> notches{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};
    const size_t way = event.detail - XCB_BUTTON_INDEX_4;
    if (!down || way >= notches.size()) return {};
    return WheelTurned{at, notches.at(way), held};
}

std::optional<Viewer::Act> Viewer::act_of(const xcb_generic_event_t& event) {
    // The events of keys, buttons and motion have one layout.
    const auto& input = reinterpret_cast<const xcb_button_press_event_t&>(event);
    switch (type_of(event)) {
        case XCB_MOTION_NOTIFY:
            return PointerMoved{in_picture(input.event_x, input.event_y)};
        case XCB_BUTTON_PRESS:
        case XCB_BUTTON_RELEASE:
            return act_of(input, type_of(event) == XCB_BUTTON_PRESS);
        case XCB_KEY_PRESS:
            keyboard_.read_notices();
            keyboard_.catch_up();
            return composer_.feed(keyboard_.stroke(input.detail, input.state));
        default:
            return {};
    }
}

void Viewer::tend(const xcb_generic_event_t& event) {
    if (type_of(event) == XCB_CONFIGURE_NOTIFY) {
        const auto& notice = reinterpret_cast<const xcb_configure_notify_event_t&>(event);
        size_ = {notice.width, notice.height};
    } else if (type_of(event) == XCB_EXPOSE) {
        if (reinterpret_cast<const xcb_expose_event_t&>(event).count == 0) draw_all();
    } else if (type_of(event) == XCB_CLIENT_MESSAGE || type_of(event) == XCB_DESTROY_NOTIFY) {
        throw MachineError("the window that showed the remote screen was closed");
    }
}

std::vector<InputEvent> Viewer::take() {
    std::vector<InputEvent> events;
    while (const x11::Owned<xcb_generic_event_t> event{xcb_poll_for_event(connection_.get())}) {
        tend(*event);
        if (picture_.empty()) continue;
        if (auto act = act_of(*event)) events.push_back({posix::now(), std::move(*act)});
    }
    connection_.check();
    return events;
}

}  // namespace stillclick::vnc
