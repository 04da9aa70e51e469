#pragma once

#include "platform/region.hpp"
#include "platform/x11/tap_keyboard.hpp"

namespace stillclick::vnc {

/// A window on the local X display that shows the remote screen, scaled down if it must be.
class Viewer {
public:
    /// Throws MachineError if there is no display.
    Viewer(const std::string& title, Size size, const Environment& environment);

    /// Readable when take() may have something.
    int descriptor() const { return connection_.descriptor(); }
    /// It keeps the picture, and draws it again when the window is uncovered or resized.
    void paint(const Image& picture, const Region& changed);
    /// What the person has done in the window, at points of the picture. Throws MachineError once they have closed it.
    std::vector<InputEvent> take();

private:
    using Act = decltype(InputEvent::what);

    void set_property(const std::string& name, const std::string& type, std::string_view text);
    double scale() const;
    void draw(const Rect& box);
    void draw_all();
    Point in_picture(int x, int y) const;
    std::optional<Act> act_of(const xcb_generic_event_t& event);
    std::optional<Act> act_of(const xcb_button_press_event_t& event, bool down) const;
    void tend(const xcb_generic_event_t& event);

    x11::Connection connection_;
    x11::Connection keyboard_connection_;
    x11::KeyboardFollower keyboard_;
    x11::Composer composer_;
    xcb_window_t window_;
    xcb_gcontext_t context_;
    Size size_;
    Image picture_;
};

}  // namespace stillclick::vnc
