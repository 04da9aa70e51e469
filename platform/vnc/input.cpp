#include "platform/vnc/input.hpp"

#include <fmt/core.h>
#include <xkbcommon/xkbcommon.h>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "platform/stop.hpp"
#include "platform/x11/layout.hpp"

namespace stillclick::vnc {
namespace {

/// How long a window manager is given to hand a press on.
constexpr Duration press_time = 250ms;

enum WheelBit : uint8_t { wheel_up = 8, wheel_down = 16, wheel_left = 32, wheel_right = 64 };

/// A virtual machine presses the key that has the symbol on a US keyboard, and adds no shift. Other servers take back
/// a shift that their layout does not want.
bool needs_shift(char32_t character) {
    return (character >= U'A' && character <= U'Z') ||
           std::u32string_view(U"~!@#$%^&*()_+{}|:\"<>?").find(character) != std::u32string_view::npos;
}

}  // namespace

VncInput::VncInput(Client& client, std::optional<Rect> area) : client_(client), area_(area) {
    client_.catch_up();
    park();
}

VncInput::~VncInput() {
    if (client_.buttons() == 0 && keys_.empty()) return;
    try {
        set_buttons(client_.buttons(), false);
        for (const uint32_t symbol : keys_) client_.key(symbol, false);
        client_.round_trip();
    } catch (const MachineError& error) {
        log::debug("could not let go: {}", error.what());
    }
}

Rect VncInput::area() const {
    const Rect whole = bounds(client_.pixels());
    if (!area_) return whole;
    if (!area_->empty() && encloses(whole, *area_)) return *area_;
    throw MachineError(fmt::format("the area [{}, {}, {}, {}] is not on the remote screen of {}x{}", area_->x, area_->y,
                                   area_->width, area_->height, whole.width, whole.height));
}

void VncInput::move(Point to) {
    const Rect within = area();
    const Point inside(std::clamp(to.x, 0, within.width - 1), std::clamp(to.y, 0, within.height - 1));
    client_.move_pointer(within.tl() + inside, client_.buttons());
}

bool VncInput::park() {
    const Point corner = bounds(client_.pixels()).br() - Point(1, 1);
    if (client_.sends_cursor() || client_.buttons() != 0) return false;
    client_.move_pointer(corner, 0);
    return true;
}

void VncInput::set_buttons(uint8_t which, bool down) {
    has_clicked_ = true;
    client_.move_pointer(client_.pointer(), down ? client_.buttons() | which : client_.buttons() & ~which);
}

void VncInput::button(Button button, bool down) { set_buttons(1 << static_cast<int>(button), down); }

void VncInput::wheel(Point notches) {
    const auto turn = [&](int count, WheelBit back, WheelBit forth) {
        for (int notch = 0; notch < std::abs(count); ++notch) {
            for (const bool down : {true, false}) set_buttons(count < 0 ? back : forth, down);
        }
    };
    turn(notches.y, wheel_up, wheel_down);
    turn(notches.x, wheel_left, wheel_right);
}

void VncInput::set_key(uint32_t symbol, bool down) {
    down ? void(keys_.insert(symbol)) : void(keys_.erase(symbol));
    client_.key(symbol, down);
}

void VncInput::type(std::u32string_view text) {
    for (const char32_t character : text) {
        const uint32_t symbol = x11::symbol_for(character);
        if (needs_shift(character)) set_key(XKB_KEY_Shift_L, true);
        for (const bool down : {true, false}) set_key(symbol, down);
        if (needs_shift(character)) set_key(XKB_KEY_Shift_L, false);
    }
}

/// A server would let go of shift to make a small letter.
void VncInput::key(std::string_view name, bool down) {
    const uint32_t symbol = x11::symbol_for(name);
    const uint32_t capital = xkb_keysym_to_upper(symbol);
    set_key(keys_.contains(down ? XKB_KEY_Shift_L : capital) ? capital : symbol, down);
}

/// Returns once the screen has changed, or at the limit.
void VncInput::await_change(posix::Limit limit) {
    for (const uint64_t changes = client_.changes(); client_.changes() == changes && !limit.reached();)
        client_.wait(limit.deadline, -1);
}

/// A window manager may hold a press back, and hand it on at wherever the pointer is by then. No server tells of that,
/// so the pointer stays until something has been drawn. A cursor that is drawn says nothing.
bool VncInput::delivered(Instant deadline) {
    if (std::exchange(has_clicked_, false)) {
        const posix::Limit limit{
            std::min(deadline, posix::now() + (client_.sends_cursor() ? press_time : press_time / 2))};
        do {
            await_change(limit);
        } while (!client_.sends_cursor() && !limit.reached());
        if (park()) await_change({std::min(deadline, posix::now() + press_time)});
    }
    client_.round_trip();
    return !stop_requested();
}

}  // namespace stillclick::vnc
