#include "recorder/listener.hpp"

#include <utility>

#include "base/log.hpp"
#include "base/overloaded.hpp"
#include "recorder/hotkeys.hpp"

namespace stillclick {
namespace {

/// Input carries its own time, so hearing of it this late loses nothing.
constexpr Duration listening_time = 20ms;
constexpr Duration rest = 80ms;
/// A browser's tree follows its pixels, and takes longer to be built, so each is asked for again at these times.
constexpr std::array<Duration, 4> tree_lags{400ms, 1s, 2s, 4s};
/// Reading a tree holds the app up, so none is read between two keys.
constexpr Duration key_pause = 250ms;
constexpr Duration echo_time = 1500ms;
constexpr Duration between_reports = 1s;
constexpr Duration clipboard_timeout = 2s;

bool pastes(const Chord& chord) {
    const std::string spelled = chord.spelled();
    return spelled == "ctrl+v" || spelled == "ctrl+shift+v" || spelled == "shift+insert";
}

bool is_the_desktops(const Chord& chord) {
    const Modifiers& held = chord.modifiers;
    const bool switches_desktop = held.ctrl && held.alt && (chord.key == "left" || chord.key == "right");
    return held.super || switches_desktop || (held.alt && (chord.key == "tab" || chord.key == "f4"));
}

bool is_in_popup(const Observation& frame, Point point) {
    const Window* window = frame.window_at(point);
    return window != nullptr && !is_titled(*window);
}

/// A menu takes a press anywhere on the screen, and closes.
bool closes_a_popup(const InputEvent& event, const Observation& frame) {
    return std::holds_alternative<ButtonChanged>(event.what) && frame.has_popup();
}

bool has_focus(const Observation& frame) {
    const Window* focused = frame.window(frame.scene.focus);
    return focused != nullptr && focused->ours;
}

}  // namespace

Listener::Listener(Desktop desktop, InputTap& tap, Observer& observer, std::function<void(Episode)> hand_on)
    : desktop_(desktop),
      tap_(tap),
      observer_(observer),
      hand_on_(std::move(hand_on)),
      trees_(desktop.widgets, desktop.clock) {
    timeline_.add(observer_.look());
}

void Listener::look() {
    const SharedObservation last = timeline_.frames().back();
    const SharedObservation frame = observer_.look();
    if (frame->revision == last->revision && frame->views == last->views) return;
    live_.on_scene(frame->at, frame->scene);
    timeline_.add(frame);
}

void Listener::listen() {
    const bool changed = desktop_.screen.wait_for_change(desktop_.clock.now() + listening_time);
    const Instant asked_at = desktop_.clock.now();
    const std::vector<InputEvent> events = tap_.take();
    const Instant heard_up_to = std::min(asked_at, tap_.holding_since().value_or(asked_at));
    for (const InputEvent& event : events) {
        if (const auto* moved = std::get_if<PointerMoved>(&event.what)) {
            timeline_.add_pointer(event.at, moved->to);
            live_.on_pointer(event.at, moved->to);
        } else {
            live_.on_input(event.at);
            last_input_ = event.at;
            trees_.note_input(event.at);
            if (std::holds_alternative<KeyPressed>(event.what)) last_key_ = event.at;
        }
    }
    if (changed || !events.empty()) look();
    for (const InputEvent& event : events) hear(event);
    gestures_.advance(heard_up_to - listening_time);
    collect();
    if (held_back_ && heard_up_to > held_back_->ended + echo_time) release(heard_up_to);
    request_trees();
    report_progress(false);
}

bool Listener::is_for_the_app(const InputEvent& event) {
    const Observation& frame = *timeline_.before(event.at);
    const auto is_in_app = [&](Point point) {
        const Window* window = frame.window_at(point);
        if (window == nullptr || !window->ours) return false;
        if (window->box.contains(point)) return true;
        // Its title may hold a secret.
        log::warning("input on the frame of a window is the window manager's, and is recorded only if it closes that");
        turned_away_ = std::min(turned_away_, event.at);
        return false;
    };
    const auto is_key_for_app = [&](const KeyPressed& key) {
        if (is_the_desktops(key.chord)) {
            turned_away_ = std::min(turned_away_, event.at);
            return false;
        }
        // The focus may have left between the frame and the key, so text must have the next frame's word as well.
        const Observation& next = *timeline_.before(event.at + 2 * listening_time);
        return has_focus(frame) && (key.text.empty() || has_focus(next) || next.window(frame.scene.focus) == nullptr);
    };
    return std::visit(
        Overloaded{[](const PointerMoved&) { return true; },
                   [&](const ButtonChanged& button) { return !button.down || is_in_app(button.at); },
                   [&](const WheelTurned& wheel) { return is_in_app(wheel.at); },
                   [&](const CloseRequested& close) { return last_with(timeline_, close.window) != nullptr; },
                   is_key_for_app},
        event.what);
}

/// What the app does from a pause on is no effect of the step before it.
void Listener::toggle_pause(Instant at) {
    gestures_.flush();
    collect();
    release(at);
    turned_away_ = std::min(turned_away_, at);
    paused_ = !paused_;
    log::warning("the recording {}", paused_ ? "is paused, until " + pause_hotkey.spelled() : "goes on");
}

void Listener::hear(const InputEvent& event) {
    const auto* key = std::get_if<KeyPressed>(&event.what);
    if (key != nullptr && key->chord == pause_hotkey) return toggle_pause(event.at);
    if (paused_) return;
    const bool is_ours = (key != nullptr && key->chord == check_hotkey) || is_for_the_app(event);
    const auto since = gestures_.in_hand_since();
    const bool focus_moved =
        key != nullptr && since && timeline_.before(*since)->scene.focus != timeline_.before(event.at)->scene.focus;
    if (!is_ours || focus_moved) gestures_.flush();
    collect();
    if (!is_ours && closes_a_popup(event, *timeline_.before(event.at))) {
        turned_away_ = Instant::max();
        gestures_.feed({event.at, KeyPressed{{.key = "escape"}}});
    }
    if (!is_ours) return;
    gestures_.feed(event);
    const auto* button = std::get_if<ButtonChanged>(&event.what);
    const bool is_middle = button != nullptr && button->button == Button::middle;
    const bool may_paste = key != nullptr ? pastes(key->chord)
                                          : button != nullptr && button->down &&
                                                (is_middle || is_in_popup(*timeline_.before(event.at), button->at));
    if (!may_paste || desktop_.clipboard == nullptr) return;
    // It is read now, before the app's answer to the input can change it.
    const auto read = [clipboard = desktop_.clipboard, is_middle, deadline = desktop_.clock.now() + clipboard_timeout] {
        return clipboard->text(is_middle, deadline);
    };
    clipboards_[event.at] = std::async(std::launch::async, read);
}

void Listener::collect() {
    for (Gesture& gesture : gestures_.take()) {
        release(gesture.began);
        const bool has_echo = std::holds_alternative<Typed>(gesture.what) || clipboards_.contains(gesture.began);
        held_back_ = std::move(gesture);
        if (!has_echo) release(desktop_.clock.now());
    }
    if (const auto next = gestures_.in_hand_since()) release(*next);
}

Episode Listener::episode(Instant effects_until) {
    const AreasByWindow areas = live_.areas();
    for (const auto& [window, view] : timeline_.frames().back()->views)
        observer_.set_live_areas(window, areas.contains(window) ? areas.at(window) : std::vector<Rect>{});
    reported_ = desktop_.clock.now();
    return {.effects_until = std::min(effects_until, turned_away_),
            .timeline = timeline_,
            .trees = trees_.trees(),
            .live = areas,
            .wall_time = std::time(nullptr)};
}

void Listener::release(Instant echo_until) {
    if (!held_back_) return;
    Episode made = episode(held_back_->began);
    made.gesture = std::exchange(held_back_, std::nullopt);
    made.echo_until = echo_until;
    if (const auto read = clipboards_.extract(made.gesture->began)) made.clipboard = read.mapped();
    last_gesture_ = made.gesture->ended;
    if (turned_away_ < last_gesture_) turned_away_ = Instant::max();
    timeline_.forget_before(made.gesture->began);
    reported_ = {};
    hand_on_(std::move(made));
}

/// Writes down what has come of the last gesture so far, so that little is lost if the recorder is killed.
void Listener::report_progress(bool forced) {
    const Instant now = desktop_.clock.now();
    const auto next = held_back_ ? std::optional(held_back_->began) : gestures_.in_hand_since();
    const bool is_due = now > std::max(reported_, last_gesture_) + between_reports;
    const bool is_news = observer_.last_change() > reported_ && (!next || reported_ < *next);
    if (!forced && !(is_due && is_news)) return;
    if (forced || last_gesture_ == Instant{}) live_.review(now);
    hand_on_(episode(next.value_or(Instant::max())));
}

void Listener::request_trees() {
    const SharedObservation& frame = timeline_.frames().back();
    const Instant now = desktop_.clock.now();
    if (now < last_key_ + key_pause) return;
    std::vector<WindowId> due;
    std::erase_if(tree_ages_, [&](const auto& entry) { return !frame->views.contains(entry.first); });
    for (const Window* window : frame->app_windows()) {
        TreeAge& age = tree_ages_.try_emplace(window->id, TreeAge{now, now - Duration(1)}).first->second;
        // What an input brings about may lie in an area that moves by itself, where no change is counted.
        age.changed = std::max({age.changed, last_input_, observer_.last_change(window->id, bounds(window->pixels))});
        // A window that is never still gets a tree now and then all the same.
        const bool is_ripe = now > age.changed + rest || now > std::max(age.asked, last_gesture_) + between_reports;
        const bool may_have_lagged = std::ranges::any_of(
            tree_lags, [&](Duration lag) { return age.asked < age.changed + lag && now > age.changed + lag; });
        if ((age.changed > age.asked && is_ripe) || may_have_lagged) {
            due.push_back(window->id);
            age.asked = now;
        }
    }
    if (!due.empty()) trees_.request(frame, std::move(due));
}

void Listener::finish() {
    constexpr Duration long_rest = 300ms;
    const Instant limit = desktop_.clock.now() + echo_time;
    for (Instant now = desktop_.clock.now(); now < limit && !desktop_.app.ended(); now = desktop_.clock.now()) {
        listen();
        const Instant last_input = std::max(last_gesture_, gestures_.in_hand_since().value_or(Instant{}));
        if (!tap_.holding_since() && now > std::max(observer_.last_change(), last_input) + long_rest) break;
    }
    listen();
    hand_on_the_rest();
}

void Listener::hand_on_the_rest() {
    gestures_.flush();
    collect();
    release(Instant::max());
    report_progress(true);
}

}  // namespace stillclick
