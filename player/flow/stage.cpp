#include "player/flow/stage.hpp"

#include <fmt/core.h>
#include <memory>
#include <utility>
#include "base/errors.hpp"
#include "base/log.hpp"
#include "perception/elements/fitting.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

/// Most waits end within a few frames, by pixels. Reading each frame on the way would only slow the app down.
constexpr Duration before_thinking = 50ms;
constexpr Duration longest_between_thoughts = 300ms;
constexpr Duration tree_timeout = 3s;
/// A browser's tree follows its pixels, and no change on the screen tells when it has.
constexpr Duration tree_lag = 250ms;
constexpr Duration ping_timeout = 500ms;
/// More than one frame at 60 Hz.
constexpr Duration stillness = 22ms;
/// Reading that is under way at the deadline gets this long to find the target, or to explain the failure.
constexpr Duration reading_overtime = 1s;
/// Loading the models and a first reading may take this long, however short a step's timeout is.
constexpr Duration least_reading_time = 4s;

void heed_stop() {
    if (stop_requested()) throw Stopped();
}

/// `last` is the objection of the last round that came to its end.
Failure unfinished_reading(const StepResult& step, const std::optional<Failure>& last) {
    const Reason reason = step.sent                 ? Reason::effect_missing
                          : step.action == "expect" ? Reason::expectation_failed
                                                    : Reason::target_missing;
    Failure failure = last.value_or(Failure{reason, {}, step.description, "nothing that fits"});
    failure.seen += ", with more text left than could be read in time";
    return failure;
}

}  // namespace

Stage::Stage(Desktop on)
    : input(on.input),
      desktop{on.clock, on.screen, input, on.app, on.windows, on.widgets, on.clipboard},
      observer(on.screen, on.clock),
      reader([this] { checkpoint(); }) {}

Failure failure_of(const ScreenFrozen& frozen) {
    return {Reason::app_unresponsive, {}, "the app to respond", fmt::format("that {}", frozen.what())};
}

void Stage::checkpoint() const {
    heed_stop();
    if (waiting_for_ != nullptr &&
        now() > std::max(waiting_for_->deadline() + reading_overtime, waiting_for_->started() + least_reading_time))
        throw OutOfTime();
}

void Stage::until(Call& call, const std::function<std::optional<NotYet>(const Round&)>& attempt) {
    const Patience patience([&] { return call.deadline() - now(); });
    const auto restore = [outer = std::exchange(waiting_for_, &call)](Stage* stage) { stage->waiting_for_ = outer; };
    const std::unique_ptr<Stage, decltype(restore)> waiting(this, restore);
    std::optional<Failure> last;
    try {
        keep_trying(call, [&](const Round& round) {
            auto objection = attempt(round);
            if (objection) last = objection->failure;
            return objection;
        });
    } catch (const OutOfTime&) {
        throw StepFailed(unfinished_reading(call.result, last));
    } catch (const ScreenFrozen& frozen) {
        heed_stop();
        throw StepFailed(failure_of(frozen));
    }
}

void Stage::keep_trying(Call& call, const std::function<std::optional<NotYet>(const Round&)>& attempt) {
    Instant think_at = thinks_at_once ? now() : now() + before_thinking;
    while (true) {
        heed_stop();
        const auto ending = desktop.app.ended();
        Round round{observer.look(), Effort::shapes};
        for (const Window& window : round.seen->scene.windows) {
            if (window.inferred && window.kind != WindowKind::screen) inferred_titles.insert(window.title);
        }
        const Instant began = now();
        if (began >= think_at) round.effort = Effort::meaning;
        if (began >= call.deadline()) round.effort = Effort::last;

        tree_expiry_.reset();
        auto objection = attempt(round);
        if (!objection) return;
        if (ending) {
            throw StepFailed({Reason::app_exited, {}, objection->failure.expected, "the app " + *ending});
        }
        if (objection->hopeless) throw StepFailed(std::move(objection->failure));
        if (round.effort == Effort::last && now() >= call.deadline())
            give_up(std::move(objection->failure), *round.seen);

        Instant wake = std::min(
            {call.deadline(), objection->retry_at.value_or(Instant::max()), tree_expiry_.value_or(Instant::max())});
        if (round.effort == Effort::shapes) {
            wake = std::min(wake, think_at);
        } else {
            call.note("waiting: " + describe(objection->failure));
            think_at = std::min(wake, now() + std::min(2 * (now() - began), longest_between_thoughts));
        }
        desktop.screen.wait_for_change(wake);
    }
}

void Stage::give_up(Failure failure, const Observation& seen) {
    const auto windows = seen.app_windows();
    if (desktop.windows != nullptr && !windows.empty() && failure.reason != Reason::account_mismatch &&
        desktop.windows->caught_up(seen.home_of(*windows.front()).id, now() + ping_timeout) == Answer::no) {
        failure = {Reason::app_unresponsive, {}, failure.expected, "the app does not respond"};
    }
    throw StepFailed(std::move(failure));
}

void Stage::settle(Duration patience) {
    const Instant began = now();
    const Instant limit = began + patience + 2 * stillness;
    uint64_t revision = observer.latest()->revision;
    for (Instant until = began + patience; now() < until && !stop_requested();) {
        if (observer.look()->revision != revision) until = std::min(limit, now() + stillness);
        revision = observer.latest()->revision;
        if (!desktop.screen.wait_for_change(until) || desktop.app.ended()) return;
    }
}

void Stage::pause(Duration time) {
    for (const Instant end = now() + time; now() < end; observer.look()) {
        heed_stop();
        desktop.screen.wait_for_change(end);
    }
}

const SharedTree& Stage::shared_tree(const Observation& seen, const Window& window) {
    std::erase_if(trees_, [&](const auto& entry) { return !seen.views.contains(entry.first); });
    Tree& known = trees_[window.id];
    if (known.view != seen.views.at(window.id) || seen.at >= known.expires) {
        const Instant began = now();
        known.view = seen.views.at(window.id);
        std::vector<Widget> widgets;
        if (desktop.widgets != nullptr) widgets = desktop.widgets->in(window, began + tree_timeout);
        if (const size_t told = widgets.size(); told > 0) {
            widgets = fitted(std::move(widgets), *known.view);
            if (widgets.empty()) log::debug("the {} widgets of {} do not fit its pixels", told, describe(window));
        }
        known.elements = std::make_shared<const ElementTree>(known.view, std::move(widgets));
        known.expires = desktop.widgets != nullptr ? now() + std::max(tree_lag, now() - began) : Instant::max();
    }
    tree_expiry_ = std::min(tree_expiry_.value_or(Instant::max()), known.expires);
    return known.elements;
}

}  // namespace stillclick
