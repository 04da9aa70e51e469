#include "recorder/timeline.hpp"

#include <ranges>

namespace stillclick {
namespace {

constexpr size_t most_bytes = 256 << 20;
constexpr size_t most_frames = 400;
constexpr size_t least_frames = 24;
constexpr size_t most_places = 20'000;

}  // namespace

void Timeline::add(SharedObservation frame) {
    size_t bytes = 1;
    for (const auto& [id, view] : frame->views) bytes += view->pixels().total() * view->pixels().elemSize();
    frames_.push_back(std::move(frame));
    if (trail_.size() > most_places) trail_.erase(trail_.begin(), trail_.begin() + most_places / 2);
    if (frames_.size() <= std::clamp(most_bytes / bytes, least_frames, most_frames)) return;

    // Weighing by age thins out a long wait, and keeps the moments just past whole.
    const auto worth = [&](size_t index) {
        return milliseconds(frames_[index + 1]->at - frames_[index]->at) /
               (1 + milliseconds(frames_.back()->at - frames_[index]->at));
    };
    const size_t dropped = std::ranges::min(std::views::iota(size_t{1}, frames_.size() - 2), {}, worth);
    frames_.erase(frames_.begin() + static_cast<ptrdiff_t>(dropped));
}

void Timeline::forget_before(Instant time) {
    while (frames_.size() > 1 && frames_[1]->at < time) frames_.pop_front();
    while (trail_.size() > 1 && trail_[1].at < time) trail_.pop_front();
}

const SharedObservation& Timeline::before(Instant time) const {
    const auto later = std::ranges::lower_bound(frames_, time, {}, [](const auto& frame) { return frame->at; });
    return later == frames_.begin() ? *later : *std::prev(later);
}

const SharedObservation& Timeline::first_of_run(const Observation& last,
                                                const std::function<bool(const Observation&)>& test) const {
    auto first = std::ranges::find(frames_, &last, &SharedObservation::get);
    if (first == frames_.end()) return frames_.front();
    while (first != frames_.begin() && test(**std::prev(first))) --first;
    return *first;
}

Point Timeline::pointer_at(Instant time) const {
    const auto later = std::ranges::upper_bound(trail_, time, {}, &Place::at);
    return later == trail_.begin() ? frames_.front()->scene.pointer : std::prev(later)->point;
}

Instant Timeline::last_motion(Instant time) const {
    const auto later = std::ranges::upper_bound(trail_, time, {}, &Place::at);
    return later == trail_.begin() ? Instant{} : std::prev(later)->at;
}

Instant Timeline::entered(const Rect& box, Instant time) const {
    Instant since = time;
    for (const Place& place : std::views::reverse(trail_)) {
        if (place.at > time) continue;
        if (!box.contains(place.point)) return since;
        since = place.at;
    }
    return box.contains(frames_.front()->scene.pointer) ? Instant{} : since;
}

Instant Timeline::left(const Rect& box, Instant time) const {
    const auto outside =
        std::ranges::find_if(trail_, [&](const Place& p) { return p.at > time && !box.contains(p.point); });
    return outside == trail_.end() ? Instant::max() : outside->at;
}

SharedObservation last_with(const Timeline& timeline, WindowId window, Instant until) {
    for (const SharedObservation& frame : std::views::reverse(timeline.frames())) {
        if (frame->at < until && frame->views.contains(window)) return frame;
    }
    return nullptr;
}

}  // namespace stillclick
