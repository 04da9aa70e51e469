#include "recorder/gestures.hpp"

#include <array>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "base/text.hpp"

namespace stillclick {
namespace {

/// The defaults of GTK and Qt.
constexpr Duration double_click_time = 400ms;
constexpr int jitter = 5;
/// A held key begins to repeat before this, and then repeats within the next.
constexpr Duration repeat_pause = 750ms;
constexpr Duration repeat_interval = 60ms;
constexpr Duration long_press_time = 500ms;
constexpr Duration typing_pause = 1500ms;

bool is_near(Point a, Point b) { return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y)) <= jitter; }

/// OpenCV takes a path that ends where it began for a ring, so the way out and the way back are simplified apart.
std::vector<Point> corners_of(const std::vector<Point>& path) {
    constexpr double tolerance = 2;
    const auto turn = std::ranges::max_element(path, {}, [&](Point point) { return cv::norm(point - path.front()); });
    std::vector<Point> corners;
    for (const auto& leg : {std::vector(path.begin(), turn + 1), std::vector(turn, path.end())}) {
        std::vector<Point> simple;
        cv::approxPolyDP(leg, simple, tolerance, false);
        corners.insert(corners.end(), simple.begin() + 1, simple.end());
    }
    while (!corners.empty() && cv::norm(corners.back() - path.back()) <= tolerance) corners.pop_back();
    return corners;
}

/// Each press of any other key may lead somewhere else, and gets guards of its own.
bool may_repeat(const Chord& chord) {
    constexpr std::array keys{"left", "right", "up", "down", "pageup", "pagedown", "backspace", "delete"};
    return std::ranges::count(keys, chord.key) > 0;
}

}  // namespace

bool is_held(const std::vector<Keystroke>& keys) {
    const auto is_same = [&](const Keystroke& each) { return each.key.chord == keys.front().key.chord; };
    return keys.size() > 3 && std::ranges::all_of(keys, is_same) && keys[1].at - keys[0].at > 2 * repeat_interval &&
           keys.back().at - keys[1].at < repeat_interval * std::ssize(keys);
}

void Gestures::feed(const InputEvent& event) {
    const auto* key = std::get_if<KeyPressed>(&event.what);
    advance(key != nullptr ? key->begun.value_or(event.at) : event.at);
    std::visit([&](const auto& what) { on(event.at, what); }, event.what);
}

void Gestures::advance(Instant now) {
    if (!open_ || held_) return;
    const Duration pause = in_hand<Clicked>() != nullptr ? double_click_time
                           : in_hand<Typed>() != nullptr ? typing_pause
                                                         : repeat_pause;
    if (now - open_->ended > pause) flush();
}

void Gestures::flush() {
    const Typed* typed = in_hand<Typed>();
    if (open_ && (typed == nullptr || !typed->text.empty())) complete_.push_back(std::move(*open_));
    open_.reset();
}

std::vector<Gesture> Gestures::take() { return std::exchange(complete_, {}); }

std::optional<Instant> Gestures::in_hand_since() const {
    if (open_) return open_->began;
    return held_ ? std::optional(held_->at) : std::nullopt;
}

void Gestures::begin(Gesture gesture) {
    flush();
    open_ = std::move(gesture);
}

void Gestures::on(Instant /*at*/, const PointerMoved& event) {
    if (held_) held_->path.push_back(event.to);
    const Clicked* clicked = in_hand<Clicked>();
    if (clicked != nullptr && !is_near(clicked->at, event.to)) flush();
}

void Gestures::on(Instant at, const ButtonChanged& event) {
    if (!event.down) return release(at, event);
    if (held_) return;
    const Clicked* clicked = in_hand<Clicked>();
    const bool repeats = clicked != nullptr && clicked->button == event.button && clicked->count < 3 &&
                         clicked->modifiers == event.modifiers && is_near(clicked->at, event.at) &&
                         at - open_->began <= clicked->count * double_click_time;
    if (!repeats) flush();
    held_ = {at, event, {event.at}};
}

void Gestures::release(Instant at, const ButtonChanged& event) {
    if (!held_ || held_->event.button != event.button) return;
    auto [began, press, path] = *std::exchange(held_, std::nullopt);
    path.push_back(event.at);
    // A stroke may end where it began.
    const Rect extent = cv::boundingRect(path);
    if (!is_near(press.at, event.at) || std::max(extent.width, extent.height) > 4 * jitter) {
        begin({began, at, Dragged{press.at, event.at, press.button, press.modifiers, corners_of(path)}});
        flush();
    } else if (at - began >= long_press_time) {
        begin({began, at, Clicked{press.at, press.button, 1, press.modifiers, at - began}});
        flush();
    } else if (Clicked* clicked = in_hand<Clicked>()) {
        ++clicked->count;
        open_->ended = at;
    } else {
        begin({began, at, Clicked{press.at, press.button, 1, press.modifiers}});
    }
}

void Gestures::on(Instant at, const WheelTurned& event) {
    Scrolled* scrolled = in_hand<Scrolled>();
    if (scrolled == nullptr || scrolled->notches.dot(event.notches) <= 0 || scrolled->modifiers != event.modifiers ||
        cv::norm(scrolled->at - event.at) > 4 * jitter) {
        return begin({at, at, event});
    }
    scrolled->notches += event.notches;
    open_->ended = at;
}

void Gestures::on(Instant at, const CloseRequested& event) {
    begin({at, at, event});
    flush();
}

void Gestures::on(Instant at, const KeyPressed& event) {
    Typed* typed = in_hand<Typed>();
    Pressed* pressed = in_hand<Pressed>();
    const bool takes_back = typed != nullptr && !typed->text.empty() && event.chord == Chord{.key = "backspace"};
    if (takes_back) {
        std::u32string text = to_utf32(typed->text);
        text.pop_back();
        typed->text = to_utf8(text);
        typed->keys.push_back({at, event});
    } else if (!event.text.empty() && typed != nullptr) {
        typed->text += event.text;
        typed->keys.push_back({at, event});
    } else if (!event.text.empty()) {
        begin({event.begun.value_or(at), at, Typed{{{at, event}}, event.text}});
    } else if (pressed != nullptr && pressed->chord == event.chord && may_repeat(event.chord)) {
        ++pressed->times;
        repeats_.push_back({at, event});
        pressed->held = is_held(repeats_);
    } else {
        begin({at, at, Pressed{event.chord}});
        repeats_ = {{at, event}};
        if (!may_repeat(event.chord)) return flush();
    }
    open_->ended = at;
}

}  // namespace stillclick
