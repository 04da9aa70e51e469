#pragma once

#include <optional>

#include "platform/desktop.hpp"
#include "platform/x11/devices.hpp"
#include "platform/x11/windows.hpp"

namespace stillclick::x11 {

/// Input through XTEST. Characters that the layout lacks are typed on keys that had no symbol.
class X11Input : public Input {
public:
    /// `before_text` is called before any text is typed.
    X11Input(Link& link, const DisplayAddress& address, X11Windows& windows, std::function<void()> before_text);
    ~X11Input() override;

    void move(Point to) override;
    void button(Button button, bool down) override;
    void wheel(Point notches) override;
    size_t prepare(std::u32string_view text, Instant deadline) override;
    void type(std::u32string_view text) override;
    void key(std::string_view name, bool down) override;
    bool delivered(Instant deadline) override;

private:
    void notice(const Event& event);
    void send();
    void press_button(uint8_t meaning, bool down);
    void refresh_layout();
    /// Lends keys for the start of the symbols, and says how many of them can then be typed.
    size_t lend_keys(const std::vector<xcb_keysym_t>& symbols);
    /// Presses those keys of the symbol's stroke that are not held already, and returns them.
    Stroke press(xcb_keysym_t symbol);
    void release(const Stroke& keys);

    Link& link_;
    X11Windows& windows_;
    std::function<void()> before_text_;
    Devices devices_;
    uint8_t xkb_event_;
    uint8_t xinput_;
    std::vector<uint8_t> button_meanings_;  ///< a left-handed person has swapped two
    bool pressed_since_marker_ = false;
    bool pressed_in_place_ = false;  ///< since the pointer was last moved
    int markers_under_way_ = 0;

    std::optional<Layout> layout_;
    uint8_t group_ = 0;
    std::vector<xcb_keycode_t> lent_;
    bool lent_keys_unread_ = false;
    std::map<std::string, Stroke, std::less<>> held_;
};

}  // namespace stillclick::x11
