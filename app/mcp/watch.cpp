#include "app/mcp/watch.hpp"

#include <utility>

#include "base/errors.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

/// How long an input is given to have any effect at all.
constexpr Duration answer_time = 300ms;
/// A window that is blank or never still is taken as it is after this time.
constexpr Duration longest_unrest = 1500ms;
/// LiveAreas counts reviews that are closer together as one.
constexpr Duration between_reviews = 320ms;
constexpr Duration between_heedings = 20ms;

}  // namespace

Watch::Watch(Desktop desktop, std::function<bool()> abandoned)
    : screen_(desktop.screen),
      abandoned_(std::move(abandoned)),
      stage_({desktop.clock, *this, desktop.input, desktop.app, desktop.windows, desktop.widgets, desktop.clipboard}) {}

bool Watch::is_abandoned() const { return abandoned_() || stop_requested(); }

void Watch::heed() const {
    if (is_abandoned()) throw Stopped();
}

void Watch::note_input() {
    last_input_ = stage_.now();
    live_.on_input(last_input_);
}

void Watch::review() {
    if (stage_.now() < reviewed_ + between_reviews) return;
    reviewed_ = stage_.now();
    live_.review(reviewed_);
    AreasByWindow areas = live_.areas();
    for (const auto& [window, view] : stage_.observer.latest()->views) {
        stage_.observer.set_live_areas(window, areas[window]);
    }
}

Scene Watch::look() {
    Scene scene = screen_.look();
    live_.on_scene(stage_.now(), scene);
    review();
    if (std::exchange(windows_, scene.windows.size()) != scene.windows.size()) windows_changed_ = stage_.now();
    return scene;
}

bool Watch::wait_for_change(Instant deadline) {
    do {
        heed();
        if (screen_.wait_for_change(std::min(deadline, stage_.now() + between_heedings))) return true;
    } while (stage_.now() < deadline);
    return false;
}

void Watch::frozen(const std::function<void()>& act) {
    heed();
    screen_.frozen(act);
}

bool Watch::glance() {
    if (screen_.wait_for_change(stage_.now())) stage_.observer.look();
    review();
    return stage_.now() > last_change() + rest_time;
}

SharedObservation Watch::at_rest(const std::function<void(const Observation&)>& meanwhile) {
    const Instant limit = stage_.now() + longest_unrest;
    while (true) {
        SharedObservation seen = stage_.observer.look();
        const Instant changed = last_change();
        const auto is_blank = [&](const Window* window) { return seen->view(*window).layout().marks.empty(); };
        Instant due = changed < last_input_ ? last_input_ + answer_time : changed + rest_time;
        if (seen->at < windows_changed_ + longest_unrest && std::ranges::any_of(seen->app_windows(), is_blank)) {
            due = std::max(due, windows_changed_ + longest_unrest);
        }
        if (seen->at >= std::min(due, limit) || stage_.desktop.app.ended() || is_abandoned()) return seen;
        if (screen_.wait_for_change(std::min(due, seen->at + rest_time / 5))) continue;
        meanwhile(*seen);
        screen_.wait_for_change(std::min(due, limit));
    }
}

}  // namespace stillclick
