#include <fmt/core.h>

#include "app/mcp/rules.hpp"
#include "app/mcp/take.hpp"
#include "base/overloaded.hpp"

namespace stillclick {

void Take::check_revision(int64_t number) {
    const Revision& revision = observe();
    if (std::cmp_not_equal(number, revision.number)) {
        const bool is_old = number > 0 && std::cmp_less(number, revision.number);
        throw Refusal(Reason::stale_revision,
                      fmt::format("revision {} is {}; choose again from revision {}", number,
                                  is_old ? "outdated, as " + lookout_.cause() : "unknown", revision.number));
    }
    if (const auto ending = lookout_.stage().desktop.app.ended())
        throw Refusal(Reason::app_exited, "the app " + *ending);
}

/// Once the app has shown the account, the player's guard takes over.
void Take::check_account() {
    if (header_.account || may_go_without_account()) return;
    throw Refusal(Reason::account_mismatch,
                  fmt::format("the app shows neither the account \"{}\" nor a login; a person can allow what leads to "
                              "it with --sign-in",
                              *recording_.account));
}

Take::Place Take::locate(const Spot& spot, int longest_side) {
    const Revision& revision = lookout_.revision();
    if (const auto* id = std::get_if<int64_t>(&spot)) {
        if (*id < 1 || std::cmp_greater(*id, revision.elements.size())) {
            throw Refusal("unknown_element", fmt::format("revision {} has no element {}; its elements are 1 to {}",
                                                         revision.number, *id, revision.elements.size()));
        }
        const ListedElement& element = revision.elements[*id - 1];
        const Place place{element.window, element.point() + revision.redacted->window(element.window)->box.tl(),
                          element};
        const Window* over = revision.redacted->window_at(place.point);
        if (over != nullptr && over->id != element.window)
            throw Refusal(Reason::target_covered, describe(*over) + " is over it");
        return place;
    }
    const Framing framing(revision, longest_side);
    const auto* fraction = std::get_if<Fraction>(&spot);
    const cv::Point2d pixel = fraction == nullptr ? std::get<cv::Point2d>(spot)
                                                  : cv::Point2d(fraction->share.x * (framing.size.width - 1),
                                                                fraction->share.y * (framing.size.height - 1));
    if (!cv::Rect2d(0, 0, framing.size.width, framing.size.height).contains(pixel)) {
        throw Refusal(outside_app, fmt::format("the point is outside the screenshot of {}x{}", framing.size.width,
                                               framing.size.height));
    }
    const Point point = framing.to_screen(pixel);
    const Window* window = revision.redacted->window_at(point);
    if (window == nullptr || !window->ours || !window->box.contains(point) || window->kind == WindowKind::tooltip) {
        throw Refusal(outside_app, "the point is outside the app's windows");
    }
    return {window->id, point};
}

/// A caption stands for its field.
Take::Place Take::field_for(Place place) {
    if (!place.element || place.element->role != Role::label) return place;
    const auto& elements = lookout_.revision().elements;
    const auto field = std::ranges::find_if(elements, [&](const ListedElement& other) {
        return other.is_field() && other.window == place.window && other.label == place.element->label;
    });
    return field == elements.end() ? place : locate(field - elements.begin() + 1, 0);
}

void Take::act(const Request& request, Deeds& deeds) {
    check_revision(request.revision);
    check_keys(request.action, engagement_.options);
    engagement_.check_allowance();
    check_account();
    Action action = request.action;
    const Template* text = typed_by(action);
    for (const std::string& name : text != nullptr ? text->variables() : std::vector<std::string>{}) {
        if (name != "HOME") adopt_secret(name);
    }
    std::optional<Place> place, to;
    if (request.at) place = locate(*request.at, request.longest_side);
    if (request.to) to = locate(*request.to, request.longest_side);
    if (place && text != nullptr) place = field_for(*place);
    const auto windows = lookout_.revision().redacted->app_windows();
    if (windows.empty()) throw Refusal(Reason::window_mismatch, "the app shows no window");
    const Place middle{windows.front()->id, centre(windows.front()->box)};

    std::visit(Overloaded{[&](const Type& typing) { type(typing, place, deeds); },
                          [&](const Press&) {
                              if (place) point(Click{}, *place, {}, deeds);
                              const Episode episode = episode_of(Pressed{}, {});
                              if (builder_.propose_keys(episode, action)) carry_out(episode, {}, deeds);
                          },
                          [&](const auto&) { point(action, place.value_or(middle), to, deeds); }},
               action);
}

void Take::point(const Action& action, const Place& place, const std::optional<Place>& to, Deeds& deeds) {
    // The guards compare with the step's screenshot, in which it would be just as disabled.
    const auto is_disabled_there = [&](const ListedElement& element) {
        return !element.enabled && element.window == place.window &&
               lookout_.revision().on_screen(element).contains(place.point);
    };
    if (!std::holds_alternative<Scroll>(action) &&
        std::ranges::any_of(lookout_.revision().elements, is_disabled_there)) {
        throw Refusal(Reason::target_disabled, "it is disabled");
    }
    using What = decltype(Gesture::what);
    const Point at = place.point;
    const What what = std::visit(
        Overloaded{[&](const Click& click) -> What { return Clicked{at, click.button, click.count, click.modifiers}; },
                   [&](const Drag& drag) -> What { return Dragged{at, to->point, drag.button, drag.modifiers}; },
                   [&](const Scroll& scroll) -> What { return Scrolled{at, scroll.notches, scroll.modifiers}; },
                   [&](const auto&) -> What { return Clicked{at}; }},
        action);
    const Episode episode = episode_of(what, place);
    const auto* fill = std::get_if<Fill>(&action);
    if (!builder_.propose_gesture(episode, fill != nullptr ? std::optional(fill->text) : std::nullopt)) {
        throw Refusal(outside_app, "the point is outside the app's windows");
    }
    carry_out(episode, place, deeds);
}

/// The guards would follow a target that has moved. An agent's choice holds only for the screen that it was made on.
void Take::veto(const Permit& permit) {
    const auto fail = [&](Reason reason, Guard guard, const std::string& seen) {
        throw StepFailed({reason, guard, fmt::format("what revision {} shows", lookout_.revision().number), seen});
    };
    if (const auto change = lookout_.change_up_to(*permit.seen))
        fail(Reason::stale_revision, Guard::revision, "that " + change->what);
    if (meant_ && permit.point) {
        const Rect box =
            meant_->element ? lookout_.revision().on_screen(*meant_->element) : Rect(meant_->point, Size(1, 1));
        // A point is kept apart from the click before, and one on a button or a box goes to its middle.
        const bool is_there = grown(box, 3, 3).contains(*permit.point) ||
                              (permit.match && overlaps(permit.match->box + permit.window->box.tl(), box));
        if (permit.window->id != meant_->window || !is_there)
            fail(Reason::target_ambiguous, Guard::region, "another thing that is described alike");
    }
    lookout_.watch().note_input();
}

/// The step as it is played now: the agent has seen each window, and the account binds once it has been shown.
Step Take::for_now(Step step) {
    step.needs_account = true;
    if (!sends_input(step.action)) return step;
    for (const Window* window : lookout_.revision().clear->app_windows()) {
        if (is_titled(*window)) player_.expect_window(Pattern::literal(window->title));
    }
    return step;
}

/// The logbook holds the step's end until it is released.
StepResult Take::play(const Step& step) {
    logbook().hold();
    try {
        player_.play_next(for_now(step));
    } catch (const Stopped&) {
        if (logbook().held() == nullptr) throw;
    }
    return *logbook().held();
}

void Take::carry_out(const Episode& episode, const std::optional<Place>& place, Deeds& deeds) {
    const Step step = builder_.script().steps.back();
    meant_ = place;
    StepResult result;
    try {
        result = play(step);
    } catch (const std::exception&) {
        builder_.withdraw(episode);
        throw;
    }
    if (result.sent) {
        touched_ = true;
        engagement_.actions += std::exchange(deeds.sent, true) ? 0 : 1;
        lookout_.note_input();
        const SharedObservation after = lookout_.at_rest();
        builder_.confirm(after->at - Duration(1));
        last_input_ = after->at;
        timeline_ = episode.timeline;
        take_echo(step, place, *after, deeds);
        logbook().release(after->screenshot());
    } else if (result.status == Status::passed) {
        timeline_ = episode.timeline;
        logbook().release({});
    } else {
        builder_.withdraw(episode);
        logbook().release({});
    }
    if (result.sent || result.status == Status::passed) deeds.steps.push_back(logbook().steps().back().description);
    if (result.status == Status::interrupted) throw Stopped();
    refresh();
    deeds.journalled = result.failure.has_value();
    if (result.failure) throw Refusal(result.failure->reason, describe(*logbook().steps().back().failure));
    for (const Check& effect : builder_.script().steps.back().then) deeds.effects.push_back(describe(effect));
}

void Take::note_refusal(const Action& action, const Refusal& refusal) {
    const SharedObservation& seen = lookout_.revision().redacted;
    if (!seen) return;
    StepResult step{.action = std::string(name_of(action)), .status = Status::skipped};
    step.description = fmt::format("{}, refused: {}", step.action, refusal.reason);
    step.log.push_back({{}, refusal.what()});
    logbook().step_began(step);
    logbook().step_ended(step, seen->screenshot(), seen->screenshot());
}

}  // namespace stillclick
