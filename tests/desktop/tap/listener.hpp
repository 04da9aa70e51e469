#pragma once

#include <fmt/core.h>

#include "base/overloaded.hpp"
#include "platform/x11/tap.hpp"
#include "support/desk.hpp"

namespace stillclick::testing {

/// A tap on a desk, which tells what it heard in words that are easy to compare.
class Listener {
public:
    explicit Listener(Desk& desk) : desk_(desk), tap_(open_x11_tap({desk.display()}, desk.environment())) {}

    /// All that was done since the last call. A move to a far corner marks the end, and is left out.
    std::vector<InputEvent> events() {
        const Point mark(1270 + ++marks_ % 2, 890);
        desk_.call({"xdotool", "mousemove", std::to_string(mark.x), std::to_string(mark.y)});
        std::vector<InputEvent> heard;
        const auto is_mark = [&](const InputEvent& event) {
            const auto* moved = std::get_if<PointerMoved>(&event.what);
            return moved != nullptr && moved->to == mark;
        };
        wait_until("the tap has caught up", [&] {
            for (InputEvent& event : tap_->take()) heard.push_back(std::move(event));
            return std::erase_if(heard, is_mark) > 0;
        });
        return heard;
    }

    /// Text as itself, and the rest in angle brackets: `ab<enter><left down 3,4>`. Moves are left out.
    std::string transcript() {
        const auto held = [](const Modifiers& modifiers) { return Chord{modifiers, ""}.spelled(); };
        std::string words;
        for (const InputEvent& event : events()) {
            words += std::visit(
                Overloaded{
                    [](const PointerMoved&) { return std::string(); },
                    [](const CloseRequested&) { return std::string("<close>"); },
                    [](const KeyPressed& key) { return key.text.empty() ? "<" + key.chord.spelled() + ">" : key.text; },
                    [&](const WheelTurned& wheel) {
                        return fmt::format("<{}wheel {},{}>", held(wheel.modifiers), wheel.notches.x, wheel.notches.y);
                    },
                    [&](const ButtonChanged& change) {
                        return fmt::format("<{}{} {} {},{}>", held(change.modifiers), name_of(change.button),
                                           change.down ? "down" : "up", change.at.x, change.at.y);
                    }},
                event.what);
        }
        return words;
    }

    InputTap& tap() { return *tap_; }

private:
    Desk& desk_;
    std::unique_ptr<InputTap> tap_;
    int marks_ = 0;
};

}  // namespace stillclick::testing
