#include "platform/vnc/steering.hpp"

#include "base/overloaded.hpp"
#include "base/text.hpp"

namespace stillclick::vnc {
namespace {

/// How long a server may go on showing the cursor where it was.
constexpr Duration cursor_lag = 150ms;
/// Longer than a double click takes.
constexpr Duration before_parking = 400ms;
/// Around its point, for the usual shapes.
const Rect cursor_extent(-14, -14, 40, 44);

class QueueTap : public InputTap {
public:
    explicit QueueTap(std::vector<InputEvent>& heard) : heard_(heard) {}
    std::vector<InputEvent> take() override { return std::exchange(heard_, {}); }

private:
    std::vector<InputEvent>& heard_;
};

}  // namespace

std::unique_ptr<InputTap> Steering::tap() { return std::make_unique<QueueTap>(heard_.emplace()); }

void Steering::follow() {
    for (const InputEvent& event : viewer_.take()) {
        std::visit(Overloaded{[](const CloseRequested&) {}, [this](const auto& what) { send(what); }}, event.what);
        if (heard_) heard_->push_back(event);
    }
    const Instant now = posix::now();
    if (now >= park_at_) {
        park_at_ = Instant::max();
        input_.park();
    }
    if (!trail_.empty() && trail_.back().at != input_.pointer())
        trail_.back().until = std::min(trail_.back().until, now);
    while (!trail_.empty() && trail_.front().until < now - cursor_lag) trail_.pop_front();
}

Region Steering::cursor_places() const {
    Region places;
    for (const Stay& stay : trail_) places.push_back(cursor_extent + stay.at);
    return places;
}

void Steering::hold(const Modifiers& modifiers) {
    if (modifiers == held_) return;
    for (const std::string& key : held_.keys()) input_.key(key, false);
    held_ = modifiers;
    for (const std::string& key : held_.keys()) input_.key(key, true);
}

void Steering::send(const PointerMoved& moved) {
    if (!trail_.empty()) trail_.back().until = std::min(trail_.back().until, posix::now());
    trail_.push_back({moved.to});
    park_at_ = Instant::max();
    input_.move(moved.to);
}

void Steering::send(const ButtonChanged& changed) {
    send(PointerMoved{changed.at});
    if (changed.down) hold(changed.modifiers);
    input_.button(changed.button, changed.down);
    if (changed.down) return;
    hold({});
    park_at_ = posix::now() + before_parking;
}

void Steering::send(const WheelTurned& turned) {
    send(PointerMoved{turned.at});
    hold(turned.modifiers);
    input_.wheel(turned.notches);
    hold({});
    park_at_ = posix::now() + before_parking;
}

void Steering::send(const KeyPressed& key) {
    if (const auto hotkey = std::ranges::find(hotkeys_, key.chord, &Hotkey::chord); hotkey != hotkeys_.end()) {
        if (hotkey->on_press) hotkey->on_press();
        return;
    }
    park_at_ = posix::now();
    if (!key.text.empty()) return input_.type(to_utf32(key.text));
    hold(key.chord.modifiers);
    for (const bool down : {true, false}) input_.key(key.chord.key, down);
    hold({});
}

}  // namespace stillclick::vnc
