#include "perception/elements/observer.hpp"

#include <ranges>

namespace stillclick {
namespace {

/// Longer than anything waits for the screen to be at rest.
constexpr Duration change_memory = 2s;

bool same_windows(const Scene& a, const Scene& b) {
    return a.focus == b.focus && std::ranges::equal(a.windows, b.windows, [](const Window& x, const Window& y) {
               return x.id == y.id && x.box == y.box && x.title == y.title;
           });
}

}  // namespace

SharedObservation Observer::look() {
    auto next = std::make_shared<Observation>();
    next->scene = screen_.look();
    next->at = clock_.now();
    while (changes_.size() > 1 && changes_.front().at < next->at - change_memory) changes_.pop_front();
    if (!pointer_.empty() && pointer_.back().second == next->scene.pointer) pointer_.pop_back();
    pointer_.emplace_back(next->at, next->scene.pointer);
    while (pointer_.front().first < next->at - change_memory) pointer_.pop_front();

    bool revised = latest_->revision == 0 || !same_windows(latest_->scene, next->scene);
    for (const Window& window : next->scene.windows) {
        if (!window.ours) continue;
        revised |= take_pixels(*next, window);
        remember_uncovered(*next, window);
    }
    std::erase_if(live_, [&](const auto& entry) { return !next->views.contains(entry.first); });
    next->revision = latest_->revision + (revised ? 1 : 0);
    return latest_ = std::move(next);
}

/// One view is not enough: a window that a menu has just left may be covered again before it has repainted.
void Observer::remember_uncovered(Observation& next, const Window& window) const {
    constexpr size_t most_views = 4;
    const Window* was = latest_->window(window.id);
    if (was == nullptr || !was->ours) return;
    auto& views = next.uncovered_views[window.id];
    if (latest_->uncovered_views.contains(window.id)) views = latest_->uncovered_views.at(window.id);
    const auto hides_more = [&](const Window* cover) {
        return std::ranges::none_of(latest_->covers(*was, bounds(was->pixels)), [&](const Window* earlier) {
            return earlier->id == cover->id || encloses(earlier->outer, cover->outer & window.box);
        });
    };
    if (std::ranges::none_of(next.covers(window, bounds(window.pixels)), hides_more)) return;
    if (views.size() == most_views) views.erase(views.begin());
    views.push_back(latest_->views.at(window.id));
}

/// Returns whether they make a new revision.
bool Observer::take_pixels(Observation& next, const Window& window) {
    const auto known = latest_->views.find(window.id);
    const bool comparable = known != latest_->views.end() && known->second->whole() == bounds(window.pixels);
    if (comparable && window.changed.empty()) {
        next.views.insert(*known);
        return false;
    }
    next.views[window.id] = std::make_shared<View>(window.pixels);
    bool revised = false;
    for (const Rect& box : comparable ? window.changed : std::vector{bounds(window.pixels)}) {
        if (std::ranges::any_of(live_[window.id], [&](const Rect& area) { return encloses(area, box); })) continue;
        revised = true;
        if (box.width > 3) changes_.push_back({next.at, window.id, box});
    }
    return revised;
}

bool Observer::was_pointed_at(const Rect& box) const {
    return std::ranges::any_of(pointer_, [&](const auto& place) { return box.contains(place.second); });
}

Instant Observer::last_change(WindowId window, const Rect& box) const {
    for (const Change& change : std::views::reverse(changes_)) {
        if (change.window == window && overlaps(change.box, box)) return change.at;
    }
    return {};
}

}  // namespace stillclick
