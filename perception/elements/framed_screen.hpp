#pragma once

#include "perception/elements/frame_stack.hpp"
#include "platform/desktop.hpp"

namespace stillclick {

/// Gives a screen that lists no windows those whose frames can be seen on it. The rest is one more window, at the back.
class FramedScreen : public Screen {
public:
    FramedScreen(Screen& bare, std::vector<Pattern> expected_titles)
        : bare_(bare), frames_(std::move(expected_titles)) {}

    Scene look() override;
    bool wait_for_change(Instant deadline) override { return bare_.wait_for_change(deadline); }
    void frozen(const std::function<void()>& act) override { bare_.frozen(act); }
    bool can_freeze() const override { return bare_.can_freeze(); }

private:
    /// A box of the screen, black wherever it is hidden. It keeps its pixels until they change.
    struct Cutting {
        /// Gives the places in it that have changed.
        Region renew(const Image& screen, const Region& changed, const Rect& new_box, const Region& covers);

        Rect box;
        Region visible;
        Image pixels;
    };

    struct Cuttings {
        Cutting content;
        Cutting frame;
    };

    Screen& bare_;
    FrameStack frames_;
    std::map<WindowId, Cuttings> cuttings_;
};

}  // namespace stillclick
