#pragma once

#include "base/geometry.hpp"
#include "schema/keys.hpp"
#include "support/desk.hpp"

namespace stillclick::testing {

/// A person at the desk, played by xdotool. The pointer rests on a thing before it presses, and each gesture is
/// followed by a pause. That pace is part of the input that a recorder gets; it is never a way to wait for the app.
class Hand {
public:
    explicit Hand(Desk& desk, std::chrono::milliseconds pause = std::chrono::milliseconds(300))
        : desk_(desk), pause_(pause) {}

    void move(Point to);
    void click(Point at, Button button = Button::left);
    void click(const Rect& box, Button button = Button::left) { click(centre(box), button); }
    void double_click(Point at);
    /// Also a click with a shaky hand, if the two points are close.
    void drag(Point from, Point to);
    /// Down is positive.
    void scroll(Point at, int notches);
    void type(const std::string& text);
    /// Keys as xdotool names them, with spaces between: `ctrl+a Return`.
    void press(const std::string& keys);
    /// Any other commands of xdotool, with spaces between the words: `keydown ctrl click 1 keyup ctrl`.
    void perform(const std::string& script);

private:
    std::string rest() const;
    std::string reach(Point to) const;

    Desk& desk_;
    std::chrono::milliseconds pause_;
};

}  // namespace stillclick::testing
