#include "platform/x11/input.hpp"

#include <xcb/xinput.h>

#include <ranges>
#include <set>
#include <thread>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "platform/patience.hpp"
#include "platform/stop.hpp"

namespace stillclick::x11 {
namespace {

enum : uint8_t { left = 1, middle, right, wheel_up, wheel_down, wheel_left, wheel_right };
/// A button that is never pressed. Its release reaches no window, but waits in line with the pointer's other events.
constexpr uint8_t marker_button = 10;
/// Num Lock changes only the keypad, which is not used.
constexpr uint8_t num_lock = XCB_MOD_MASK_2;
constexpr Duration time_to_read_last_keys = 5s;
constexpr Duration time_stamp_step = 1ms;
/// Keeps the work on a long text in proportion to its length.
constexpr size_t most_at_once = 1024;

std::vector<uint8_t> read_button_meanings(const Link& link) {
    const auto map = link.reply(xcb_get_pointer_mapping_reply, xcb_get_pointer_mapping(link.get()));
    const uint8_t* first = xcb_get_pointer_mapping_map(map.get());
    return {first, first + map->map_len};
}

void select_raw_releases(const Link& link) {
    link.reply(xcb_input_xi_query_version_reply, xcb_input_xi_query_version(link.get(), 2, 2));
    const struct {
        xcb_input_event_mask_t head{XCB_INPUT_DEVICE_ALL_MASTER, 1};
        uint32_t events = XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_RELEASE;
    } mask;
    xcb_input_xi_select_events(link.get(), link.root(), 1, &mask.head);
}

}  // namespace

X11Input::X11Input(Link& link, const DisplayAddress& address, X11Windows& windows, std::function<void()> before_text)
    : link_(link),
      windows_(windows),
      before_text_(std::move(before_text)),
      devices_(link, address),
      xkb_event_(use_xkb(link)),
      xinput_(link.require(xcb_input_id, "XInput").major_opcode),
      button_meanings_(read_button_meanings(link)) {
    select_raw_releases(link_);
    link_.listen([this](const Event& event) { notice(event); });
}

X11Input::~X11Input() {
    const Patience patience(least_patience);
    try {
        for (const auto& [name, keys] : held_) release(keys);
        link_.sync();
        if (lent_keys_unread_) windows_.settle(posix::within(stop_requested() ? 500ms : time_to_read_last_keys));
    } catch (const std::exception& error) {
        log::debug("while letting go of the keyboard: {}", error.what());
    }
}

void X11Input::notice(const Event& event) {
    if (event.response_type == xkb_event_) layout_.reset();
    if (event.response_type != XCB_GE_GENERIC) return;
    const auto& raw = as<xcb_input_raw_button_release_event_t>(event);
    if (raw.extension == xinput_ && raw.detail == marker_button && markers_under_way_ > 0) --markers_under_way_;
}

void X11Input::send() {
    windows_.forget_ping_ahead();
    link_.send();
}

void X11Input::move(Point to) {
    pressed_in_place_ = false;
    devices_.move(to.x, to.y);
    send();
}

void X11Input::press_button(uint8_t meaning, bool down) {
    const auto found = std::ranges::find(button_meanings_, meaning);
    devices_.button(found == button_meanings_.end() ? meaning : found - button_meanings_.begin() + 1, down);
    pressed_since_marker_ = true;
}

void X11Input::button(Button button, bool down) {
    // Chromium takes a press with the time stamp of the one before for a copy of it, and sees no double click.
    if (down && std::exchange(pressed_in_place_, true)) {
        link_.sync();
        std::this_thread::sleep_for(2 * time_stamp_step);
    }
    press_button(button == Button::left ? left : button == Button::middle ? middle : right, down);
    send();
}

void X11Input::wheel(Point notches) {
    const auto turn = [&](int count, uint8_t back, uint8_t forth) {
        for (int done = 0; done < std::abs(count); ++done) {
            for (const bool down : {true, false}) press_button(count < 0 ? back : forth, down);
        }
    };
    turn(notches.y, wheel_up, wheel_down);
    turn(notches.x, wheel_left, wheel_right);
    send();
}

bool X11Input::delivered(Instant deadline) {
    if (std::exchange(pressed_since_marker_, false)) {
        // While a window manager holds a press, the server queues all that follows it, the marker too.
        devices_.button(marker_button, false);
        ++markers_under_way_;
    } else {
        link_.sync();
    }
    if (!link_.wait_until([&] { return markers_under_way_ == 0; }, {deadline})) return false;
    windows_.ping_ahead();
    return true;
}

void X11Input::refresh_layout() {
    // The server takes its layout from the keyboard that was used last. A release that goes nowhere makes that XTEST's.
    devices_.key(xcb_get_setup(link_.get())->min_keycode, false);
    const KeyboardState state = read_state(link_);
    link_.dispatch();
    devices_.unlock(state.locks & ~num_lock);
    if (!layout_ || state.group != group_) layout_ = read_layout(link_, state.group, lent_);
    group_ = state.group;
}

size_t X11Input::prepare(std::u32string_view text, Instant deadline) {
    before_text_();
    refresh_layout();
    std::vector<xcb_keysym_t> symbols;
    for (const char32_t character : text.substr(0, most_at_once)) symbols.push_back(symbol_for(character));
    if (std::ranges::all_of(symbols, [&](xcb_keysym_t symbol) { return layout_->strokes.contains(symbol); })) {
        return symbols.size();
    }
    // A program looks a key up in the keymap of the moment when it reads the key, not of when it was pressed.
    if (lent_keys_unread_ && !windows_.settle({deadline})) return 0;
    lent_keys_unread_ = false;
    const size_t count = lend_keys(symbols);
    return windows_.settle({deadline}) ? count : 0;
}

size_t X11Input::lend_keys(const std::vector<xcb_keysym_t>& symbols) {
    refresh_layout();
    if (lent_.empty()) lent_ = layout_->empty_keys;
    const auto in_layout = [&](xcb_keysym_t symbol) {
        const auto found = layout_->strokes.find(symbol);
        return found != layout_->strokes.end() && std::ranges::count(lent_, found->second.back()) == 0;
    };
    Loans loans;
    std::set<xcb_keysym_t> placed;
    for (const xcb_keysym_t symbol : symbols) {
        if (loans.size() == lent_.size()) break;
        if (!in_layout(symbol) && placed.insert(symbol).second) loans.emplace(lent_[loans.size()], symbol);
    }
    devices_.lend(loans);
    refresh_layout();
    const auto missing = std::ranges::find_if(symbols, [&](auto symbol) { return !layout_->strokes.contains(symbol); });
    if (missing == symbols.begin()) throw MachineError("the keyboard has no free key for a character that it lacks");
    return missing - symbols.begin();
}

Stroke X11Input::press(xcb_keysym_t symbol) {
    if (!layout_) refresh_layout();
    // Named keys are not prepared, and the usual keymaps end at F12.
    if (!layout_->strokes.contains(symbol)) lend_keys({symbol});
    Stroke keys = layout_->strokes.at(symbol);
    lent_keys_unread_ |= std::ranges::count(lent_, keys.back()) > 0;
    std::erase_if(keys, [&](xcb_keycode_t code) { return devices_.holds(code); });
    for (const xcb_keycode_t code : keys) devices_.key(code, true);
    return keys;
}

void X11Input::release(const Stroke& keys) {
    for (const xcb_keycode_t code : std::views::reverse(keys)) devices_.key(code, false);
}

void X11Input::type(std::u32string_view text) {
    for (const char32_t character : text) release(press(symbol_for(character)));
    send();
}

void X11Input::key(std::string_view name, bool down) {
    const auto held = held_.find(name);
    if (down && held == held_.end()) {
        held_.emplace(name, press(symbol_for(name)));
    } else if (!down && held != held_.end()) {
        release(held->second);
        held_.erase(held);
    }
    send();
}

}  // namespace stillclick::x11
