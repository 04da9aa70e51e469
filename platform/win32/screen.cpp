#include "platform/win32/screen.hpp"

#include <utility>

namespace stillclick::win32 {
namespace {

constexpr Duration between_looks = 4ms;
constexpr Duration time_to_fade = 250ms;
constexpr Duration time_to_settle = 150ms;
/// A window that never rests must not starve a look.
constexpr int most_tries = 3;

bool same_place_and_title(const Window& a, const Window& b) {
    return a.id == b.id && a.ours == b.ours && a.outer == b.outer && a.box == b.box && a.title == b.title &&
           a.kind == b.kind && a.modal == b.modal;
}

bool same_stack(const std::vector<TopLevel>& a, const std::vector<TopLevel>& b) {
    return std::ranges::equal(a, b, same_place_and_title, &TopLevel::window, &TopLevel::window);
}

Rect app_extents(const std::vector<TopLevel>& stack) {
    Rect all;
    for (const TopLevel& top : stack) all |= top.window.ours ? top.window.box : Rect();
    return all;
}

}  // namespace

Scene Win32Screen::look() { return published_ = observe(); }

Scene Win32Screen::observe() {
    require_input_desktop();
    std::vector<TopLevel> stack = stack_.shown();
    Rect read;
    Image shot;
    // The list is taken again after the pixels, so that it is the newest thing known, and explains them.
    for (int tries = 0; tries < most_tries; ++tries) {
        note_afterimages(stack);
        read = app_extents(stack);
        if (!read.empty()) shot = camera_.shoot(read);
        const std::vector<TopLevel> before = std::exchange(stack, stack_.shown());
        if (same_stack(before, stack)) break;
    }
    note_afterimages(stack);

    Scene scene{.size = virtual_screen().size(), .focus = settled_focus(stack), .pointer = pointer_position()};
    Region covers;
    for (const TopLevel& top : stack) {
        Window& window = scene.windows.emplace_back(top.window);
        if (window.ours) develop(window, encloses(read, window.box) ? shot(window.box - read.tl()) : Image(), covers);
        covers.push_back(top.hides);
    }
    return scene;
}

/// A program that has just lost the focus to the app may be about to take it back, and would get the keys on their way.
WindowId Win32Screen::settled_focus(const std::vector<TopLevel>& stack) {
    const WindowId focus = id_of(GetForegroundWindow());
    const auto holder = std::ranges::find(stack, focus, [](const TopLevel& top) { return top.window.id; });
    if (holder == stack.end()) return focus;
    if (!holder->window.ours) stranger_had_focus_ = now();
    return holder->window.ours && now() < stranger_had_focus_ + time_to_settle ? 0 : focus;
}

void Win32Screen::note_afterimages(const std::vector<TopLevel>& stack) {
    std::erase_if(afterimages_, [](const Afterimage& one) { return one.until <= now(); });
    std::map<WindowId, Region> covers;
    Region foreign;
    for (const TopLevel& top : stack) {
        if (!top.window.ours) {
            foreign.push_back(top.hides);
            continue;
        }
        const WindowId id = top.window.id;
        covers[id] = clipped(foreign, {top.window.box});
        for (const Rect& box : without(foreign_covers_[id], covers[id]))
            afterimages_.push_back({id, box, now() + time_to_fade});
    }
    foreign_covers_ = std::move(covers);
}

/// Gives the window its pixels. `shot` is empty if the window has moved out of what was read.
void Win32Screen::develop(Window& window, const Image& shot, const Region& covers) const {
    Region hidden = shot.empty() ? Region{window.box} : covers;
    for (const Afterimage& one : afterimages_) {
        if (one.on == window.id) hidden.push_back(one.box);
    }
    window.pixels = shot.empty() ? Image(window.box.size(), CV_8UC4) : shot.clone();
    for (const Rect& box : clipped(hidden, {window.box}))
        window.pixels(box - window.box.tl()) = cv::Scalar(0, 0, 0, 255);

    const auto before = std::ranges::find(published_.windows, window.id, &Window::id);
    if (before == published_.windows.end() || before->pixels.size() != window.pixels.size()) {
        window.changed = {bounds(window.pixels)};
        return;
    }
    window.changed = changed_boxes(window.pixels, before->pixels);
    if (window.changed.empty()) window.pixels = before->pixels;
}

bool Win32Screen::wait_for_change(Instant deadline) {
    const Limit limit{deadline};
    while (true) {
        // The end is a change only once, or every later wait would spin.
        if (app_.ended() && !std::exchange(end_seen_, true)) return true;
        const Instant began = now();
        const Scene scene = observe();
        const auto is_as_before = [](const Window& is, const Window& was) {
            return same_place_and_title(is, was) && is.changed.empty();
        };
        if (scene.focus != published_.focus || !std::ranges::equal(scene.windows, published_.windows, is_as_before))
            return true;
        // Reading takes no more than half of the time, and leaves the rest to the app.
        wait_for({std::min(deadline, now() + std::max(between_looks, now() - began))});
        if (limit.reached()) return false;
    }
}

void Win32Screen::frozen(const std::function<void()>& act) {
    gate_.await_free_hands();
    gate_.together(act);
}

}  // namespace stillclick::win32
