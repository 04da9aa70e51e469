#pragma once

#include <deque>
#include <map>

#include "base/time.hpp"
#include "platform/scene.hpp"

namespace stillclick {

/// An app's answer to an input, with its animation, is over by then.
inline constexpr Duration reaction_time = 300ms;

using AreasByWindow = std::map<WindowId, std::vector<Rect>>;

/// Learns which areas move by themselves: a caret, a clock, a spinner. An area that answers each input, however late,
/// is not one, and neither is a progress display that comes to rest.
class LiveAreas {
public:
    /// A button, a key or the wheel.
    void on_input(Instant at);
    void on_pointer(Instant at, Point to);
    void on_scene(Instant at, const Scene& scene);
    /// Takes stock of what is moving now, as is done before each input.
    void review(Instant now);

    AreasByWindow areas() const;

private:
    struct Tick {
        Instant at;
        Duration after_input;
    };
    struct Spot {
        Rect box;
        std::deque<Tick> ticks;
        int reviews_moving = 0;
        bool live = false;
    };

    void add_change(std::vector<Spot>& spots, Instant at, const Rect& box) const;
    bool is_moving(const Spot& spot, Instant now) const;
    static bool has_stopped(const Spot& spot, Instant now);

    std::map<WindowId, std::vector<Spot>> spots_;
    std::deque<Instant> inputs_;
    Instant last_input_;
    Instant last_review_;
    Instant last_motion_;
    Point pointer_;
};

}  // namespace stillclick
