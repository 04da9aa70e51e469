#include "perception/elements/observation.hpp"

#include <fmt/core.h>

namespace stillclick {

const Window* Observation::window(WindowId id) const {
    const auto found = std::ranges::find(scene.windows, id, &Window::id);
    return found == scene.windows.end() ? nullptr : &*found;
}

std::vector<const Window*> Observation::app_windows() const {
    std::vector<const Window*> found;
    for (const Window& each : scene.windows) {
        if (each.ours && each.kind != WindowKind::tooltip) found.push_back(&each);
    }
    return found;
}

const Window* Observation::window_at(Point point) const {
    const auto found = std::ranges::find_if(scene.windows, [&](const Window& w) { return w.outer.contains(point); });
    return found == scene.windows.end() ? nullptr : &*found;
}

std::vector<const Window*> Observation::covers(const Window& covered, const Rect& box) const {
    std::vector<const Window*> found;
    for (const Window& above : scene.windows) {
        if (above.id == covered.id) break;
        if (overlaps(above.outer, (box + covered.box.tl()) & covered.box)) found.push_back(&above);
    }
    return found;
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): the window is one of this observation's own
const Window& Observation::home_of(const Window& popup) const {
    if (is_titled(popup)) return popup;
    // A pop-up takes no focus, so where it names no owner, the window with the focus is the one that opened it.
    for (const WindowId id : {popup.owner, scene.focus}) {
        const Window* home = window(id);
        if (home != nullptr && home->ours && is_titled(*home)) return *home;
    }
    for (const Window* other : app_windows()) {
        if (is_titled(*other)) return *other;
    }
    return popup;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

bool Observation::has_popup() const {
    return std::ranges::any_of(scene.windows,
                               [](const Window& each) { return each.ours && each.kind == WindowKind::popup; });
}

const Window* Observation::modal_over(const Window& window) const {
    const Window& home = home_of(window);
    bool in_front = true;
    for (const Window* other : app_windows()) {
        in_front &= other != &home;
        if (other == &home || !is_titled(*other) || other->id == home.owner) continue;
        if (other->modal && (in_front || home.kind == WindowKind::main)) return other;
    }
    return nullptr;
}

Screenshot Observation::screenshot() const {
    Screenshot shot;
    for (const Window& each : scene.windows) {
        if (each.ours) shot.panes.push_back({each.box, each.pixels});
        shot.panes.insert(shot.panes.end(), each.frame.begin(), each.frame.end());
    }
    return shot;
}

std::string describe(const Window& window) {
    if (!window.ours) {
        return window.title.empty() ? "a window of another program"
                                    : fmt::format("a window of another program ({})", window.title);
    }
    if (window.kind == WindowKind::screen) return "the screen outside any frame";
    if (!is_titled(window)) return window.kind == WindowKind::tooltip ? "a tooltip" : "a pop-up";
    return fmt::format("the {} \"{}\"", window.kind == WindowKind::dialog ? "dialog" : "window", window.title);
}

}  // namespace stillclick
