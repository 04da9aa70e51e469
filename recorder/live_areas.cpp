#include "recorder/live_areas.hpp"

namespace stillclick {
namespace {

constexpr Duration memory = 6s;
constexpr Duration least_span = 750ms;
/// Changes closer than this are one repaint.
constexpr Duration tick_gap = 80ms;
constexpr size_t most_spots = 200;

}  // namespace

void LiveAreas::on_input(Instant at) {
    if (at - last_input_ > reaction_time) {
        review(at);
        inputs_.push_back(at);
    }
    last_input_ = at;
    while (inputs_.size() > 1 && inputs_.front() < at - memory) inputs_.pop_front();
}

void LiveAreas::on_pointer(Instant at, Point to) {
    last_motion_ = at;
    pointer_ = to;
}

void LiveAreas::on_scene(Instant at, const Scene& scene) {
    for (const Window& window : scene.windows) {
        for (const Rect& box : window.changed) {
            const bool is_hover =
                at - last_motion_ < reaction_time && grown(box, 40, 40).contains(pointer_ - window.box.tl());
            if (!is_hover) add_change(spots_[window.id], at, box);
        }
    }
}

void LiveAreas::add_change(std::vector<Spot>& spots, Instant at, const Rect& box) const {
    std::erase_if(spots, [&](const Spot& spot) { return !spot.live && spot.ticks.back().at < at - memory; });
    auto spot = std::ranges::find_if(spots, [&](const Spot& known) {
        const bool alike = box.height <= 2 * known.box.height && known.box.height <= 2 * box.height &&
                           (box.width <= 3) == (known.box.width <= 3);
        return encloses(known.box, box) ? (known.live && known.box.height <= 4 * box.height) || alike
                                        : alike && overlaps(grown(known.box, box.width <= 3 ? 0 : 4, 0), box);
    });
    if (spot == spots.end()) {
        if (spots.size() == most_spots) return;
        spot = spots.insert(spots.end(), {box});
    }
    // What an input draws must not widen an area that is known to move.
    if (!spot->live || at - last_input_ > reaction_time) spot->box |= box;
    if (spot->ticks.empty() || at - spot->ticks.back().at >= tick_gap) spot->ticks.push_back({at, at - last_input_});
    while (spot->ticks.front().at < at - memory) spot->ticks.pop_front();
}

bool LiveAreas::is_moving(const Spot& spot, Instant now) const {
    const auto& ticks = spot.ticks;
    if (ticks.size() < 3 || ticks.back().at - ticks.front().at < least_span) return false;
    const auto interval_before = [&](size_t index) { return ticks[index].at - ticks[index - 1].at; };
    const size_t last = ticks.size() - 1;
    const Duration period = interval_before(last);
    if (now - ticks.back().at > std::max(period, interval_before(last - 1)) + 2 * tick_gap) return false;

    const auto is_unprompted = [](const Tick& tick) { return tick.after_input > reaction_time; };
    const auto inputs =
        std::ranges::count_if(inputs_, [&](Instant at) { return at > ticks.front().at - 2s && at < now; });
    if (std::ranges::count_if(ticks, is_unprompted) >= inputs + 3) return true;

    // No faster than the inputs, but it may still keep a beat of its own, which they drift against.
    size_t first = last;
    while (first > 0 && 16 * std::chrono::abs(interval_before(first) - period) < period) --first;
    const std::ranges::subrange beat(ticks.begin() + static_cast<ptrdiff_t>(first) + 1, ticks.end());
    const auto [soonest, latest] = std::ranges::minmax(beat, {}, &Tick::after_input);
    return beat.size() >= 3 && std::ranges::count_if(beat, is_unprompted) >= 2 &&
           latest.after_input - soonest.after_input > reaction_time / 2;
}

/// A page that was loading has missed several of its ticks by the time that a clock is due for its next. What is taller
/// than a line or a spinner moves by itself only as a film does, without a pause.
bool LiveAreas::has_stopped(const Spot& spot, Instant now) {
    constexpr int tallest_line = 64;
    const auto& ticks = spot.ticks;
    if (spot.box.height > tallest_line) return now - ticks.back().at > reaction_time;
    const Duration period = ticks.size() < 2 ? memory : (ticks.back().at - ticks.front().at) / (std::ssize(ticks) - 1);
    return now - ticks.back().at > std::clamp(3 * period, least_span, memory / 2);
}

void LiveAreas::review(Instant now) {
    const bool is_another = now - last_review_ > reaction_time;
    last_review_ = now;
    for (auto& [window, spots] : spots_) {
        for (Spot& spot : spots) {
            const bool stopped = has_stopped(spot, now) && spot.box.width > 3;
            if (!stopped && is_moving(spot, now)) {
                spot.reviews_moving += is_another ? 1 : 0;
                spot.live |= spot.reviews_moving >= 2 || inputs_.empty();
            } else if (stopped) {
                spot.live = false;
                spot.reviews_moving = 0;
            }
        }
    }
}

AreasByWindow LiveAreas::areas() const {
    AreasByWindow found;
    for (const auto& [window, spots] : spots_) {
        for (const Spot& spot : spots) {
            if (spot.live) found[window].push_back(spot.box);
        }
    }
    return found;
}

}  // namespace stillclick
