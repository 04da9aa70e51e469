#pragma once

#include <deque>

#include "platform/vnc/input.hpp"
#include "platform/vnc/viewer.hpp"

namespace stillclick::vnc {

/// Passes on what a person does in the viewer, in the way in which a replay would send it.
class Steering {
public:
    Steering(Viewer& viewer, VncInput& input, std::vector<Hotkey> hotkeys)
        : viewer_(viewer), input_(input), hotkeys_(std::move(hotkeys)) {}

    /// Sends what they have done since the last call.
    void follow();
    /// Hears it from now on, as of the moment at which it is sent. It must not outlive this object.
    std::unique_ptr<InputTap> tap();
    /// Where a server that draws the cursor may be showing it, as the person has moved it.
    Region cursor_places() const;

private:
    void send(const PointerMoved& moved);
    void send(const ButtonChanged& changed);
    void send(const WheelTurned& turned);
    void send(const KeyPressed& key);
    void hold(const Modifiers& modifiers);

    struct Stay {
        Point at;
        Instant until = Instant::max();
    };

    Viewer& viewer_;
    VncInput& input_;
    std::vector<Hotkey> hotkeys_;
    std::optional<std::vector<InputEvent>> heard_;
    Modifiers held_;
    std::deque<Stay> trail_;
    Instant park_at_ = Instant::max();
};

}  // namespace stillclick::vnc
