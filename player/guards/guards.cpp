#include "player/guards/guards.hpp"

#include <fmt/core.h>

#include "perception/guards/field.hpp"
#include "player/guards/context.hpp"
#include "player/guards/surroundings.hpp"

namespace stillclick {
namespace {

/// A window manager may refuse, or a person may take the focus back; asking again at once would only flicker.
constexpr Duration between_raisings = 1s;

std::string expected_window(const Plan& plan) {
    if (plan.step.window && plan.step.window->source().empty()) return "a window without a title";
    return plan.step.window ? fmt::format("the window \"{}\"", plan.step.window->source()) : "a window of the app";
}

bool has_tooltip(const Observation& seen, const Window& window) {
    return std::ranges::any_of(seen.covers(window, bounds(window.pixels)),
                               [](const Window* cover) { return cover->ours && cover->kind == WindowKind::tooltip; });
}

bool is_in_place(const Match& match, const Match& recorded) {
    return match.label.empty() ? same_place(match.box, recorded.box) : same_place(match.label, recorded.label);
}

bool shows_the_screenshot(const Plan& plan, const Permit& permit) {
    if (!plan.screenshot) return false;
    if (permit.match && permit.match->how == "pixels") return true;
    const View& view = permit.seen->view(*permit.window);
    if (permit.match && !plan.target->recorded) return false;
    if (permit.match && (permit.match->how != "shapes" || !is_in_place(*permit.match, plan.target->recorded->match))) {
        return false;
    }
    const Rect whole = plan.screenshot->whole();
    if (whole != view.whole()) return false;
    if (equal_in(*plan.screenshot, view, whole)) return true;
    if (colour_distance(plan.screenshot->main_colour(whole), view.main_colour(whole)) > 6) return false;
    // A target in its place is enough. Elsewhere, what was clicked last or a scroll bar may still be fading.
    return permit.match || same_arrangement(*plan.screenshot, view, plan.notes.live);
}

}  // namespace

Verdict Guards::judge(const Round& round) {
    Permit permit{{.seen = round.seen, .live = plan_.notes.live}};
    std::vector<const Window*> windows;
    auto objection = account_ != nullptr ? account_->check(stage_, round, call_, permit.preconditions) : std::nullopt;
    if (objection && objection->failure.reason == Reason::target_covered) {
        const auto own = round.seen->app_windows();
        const auto covers = round.seen->covers(*own.back(), bounds(own.back()->pixels));
        if (std::ranges::any_of(covers, [](const Window* w) { return !w->ours && is_titled(*w); })) {
            bring_forward(*own.back());
        }
    }
    if (!objection) objection = choose_windows(round, windows, permit);
    if (!objection && std::holds_alternative<Close>(plan_.step.action)) {
        objection = judge_closing(windows, permit);
    } else if (!objection) {
        objection = plan_.is_keys ? judge_keys(round, windows, permit) : judge_pointer(round, windows, permit);
    }
    if (!objection) objection = judge_own_account(round, permit);
    if (!objection) objection = judge_text(permit);
    if (!objection) objection = judge_window(permit);
    if (!objection) objection = readiness_.judge(permit, permit.match);
    if (objection) return *std::move(objection);
    permit.as_recorded = shows_the_screenshot(plan_, permit);
    record(permit);
    return permit;
}

/// Leaves the windows that have the step's title and context, and that nothing blocks.
std::optional<NotYet> Guards::choose_windows(const Round& round, std::vector<const Window*>& windows, Permit& permit) {
    const Observation& seen = *round.seen;
    Failure failure{Reason::window_mismatch, Guard::window, expected_window(plan_), list_windows(seen)};
    const auto has_the_title = [&](const Window* w) { return !plan_.window || plan_.window->matches(w->title); };
    if (plan_.step.in_popup && plan_.target && std::ranges::any_of(seen.app_windows(), has_the_title)) {
        failure = {Reason::target_missing, Guard::region, describe(plan_.target->target),
                   seen.app_windows().front()->inferred
                       ? "a screen on which menus cannot be told; leave out `in: popup`"
                       : "no open menu or pop-up"};
    }
    for (const Window* window : WindowGuard::candidates(plan_, seen)) {
        if (const Window* blocker = windows_.blocker(plan_, seen, *window)) {
            if (failure.reason == Reason::context_changed) continue;
            failure = {plan_.is_keys ? Reason::focus_lost : Reason::target_covered, Guard::window,
                       expected_window(plan_), describe(*blocker) + " in front of it"};
            continue;
        }
        if (auto changed = judge_context(plan_, *window, stage_, round, permit)) {
            failure = *std::move(changed);
            if (round.effort != Effort::shapes && has_tooltip(seen, *window)) move_pointer(corner_of(*window));
        } else {
            windows.push_back(window);
        }
    }
    if (windows.empty()) return NotYet{std::move(failure)};
    return {};
}

std::optional<NotYet> Guards::judge_closing(const std::vector<const Window*>& windows, Permit& permit) const {
    permit.window = &permit.seen->home_of(*windows.front());
    const auto is_another = [&](const Window* window) { return is_titled(*window) && window != permit.window; };
    if (stage_.desktop.windows == nullptr) {
        return NotYet{{Reason::window_mismatch, Guard::window, expected_window(plan_),
                       "a screen whose windows cannot be asked to close; click the button on its frame"},
                      {},
                      true};
    }
    if (std::ranges::none_of(windows, is_another)) return {};
    return NotYet{{Reason::target_ambiguous, Guard::window, expected_window(plan_), "several with that title"}};
}

std::optional<NotYet> Guards::judge_keys(const Round& round, const std::vector<const Window*>& windows,
                                         Permit& permit) {
    const Window* focused = round.seen->window(round.seen->scene.focus);
    const Window* home = focused != nullptr && focused->ours ? &round.seen->home_of(*focused) : nullptr;
    if (std::ranges::find(windows, home) == windows.end()) {
        bring_forward(*windows.front());
        return NotYet{{Reason::focus_lost, Guard::window, "the focus in " + expected_window(plan_),
                       focused != nullptr ? "it in " + describe(*focused) : "it in no window"},
                      *brought_forward_ + between_raisings};
    }
    permit.window = home;
    return plan_.target ? judge_field(round, permit) : std::nullopt;
}

std::optional<NotYet> Guards::judge_field(const Round& round, Permit& permit) {
    auto sighted = sight(*plan_.target, round, {permit.window});
    if (auto* objection = std::get_if<NotYet>(&sighted)) return std::move(*objection);
    const Match& field = std::get<Sighted>(sighted).finding.matches.front();
    const View& view = round.seen->view(*permit.window);
    const auto& recorded = plan_.target->recorded;

    bool has_focus = field.how == "pixels" || overlaps_any(view.layout().carets, field.box);
    if (!has_focus && recorded && view.layout().carets.empty()) {
        has_focus = equal_in(*recorded->view, view, grown(recorded->match.box, 2, 2) & view.whole());
    }
    if (!has_focus && round.effort != Effort::shapes) {
        has_focus = std::ranges::any_of(stage_.tree(*round.seen, *permit.window).widgets(), [&](const Widget& widget) {
            return widget.focused && widget.role == Role::text && field.box.contains(centre(widget.box));
        });
    }
    if (!has_focus) {
        return NotYet{{Reason::focus_lost, Guard::window, "the focus in " + describe(plan_.target->target),
                       "no sign of it there"}};
    }
    permit.rest_on(preconditions_of(field, *plan_.target, *round.seen, *permit.window));
    permit.match = field;
    return {};
}

std::optional<NotYet> Guards::judge_own_account(const Round& round, Permit& permit) {
    return account_ != nullptr ? account_->check_window(stage_, round, *permit.window, permit.preconditions)
                               : std::nullopt;
}

/// Text goes only into a field, and a value's line break or tab only into one that has lines.
std::optional<NotYet> Guards::judge_text(const Permit& permit) {
    const bool is_fill = std::holds_alternative<Fill>(plan_.step.action);
    if (is_fill && permit.match->widget && !plan_.step.via_accessibility) {
        const Role role = permit.match->widget->role;
        if (role == Role::slider || role == Role::button || role == Role::checkbox || role == Role::radio)
            return NotYet{
                {Reason::target_changed, Guard::region, "a field to type in", fmt::format("a {}", name_of(role))},
                {},
                true};
    }
    if (!plan_.broken_value || plan_.step.via_accessibility) return {};
    const ElementTree& tree = stage_.tree(*permit.seen, *permit.window);
    const std::optional<Match> field = permit.match ? permit.match : focused_field(tree);
    // A caret may be between two blinks, so with fields of one line alone it is taken to be in one of them.
    const auto is_one_line = [&](const Rect& box) { return is_one_line_field({.box = box}, tree); };
    const std::vector<Rect> fields = fields_in(tree.view());
    const bool has_one_line =
        field ? is_one_line_field(*field, tree)
              : !tree.is_accessible() && !fields.empty() && std::ranges::all_of(fields, is_one_line);
    if (!has_one_line) return {};
    return NotYet{
        {Reason::target_changed, Guard::region,
         fmt::format("a field of several lines, since ${{{}}} has a line break or a tab", *plan_.broken_value),
         "a field of one line, where that would be Enter or Tab"},
        {},
        true};
}

/// The window has been chosen by its title. Where that does not cover the target, the text around it has to.
std::optional<NotYet> Guards::judge_window(const Permit& permit) {
    const Window& home = permit.seen->home_of(*permit.window);
    const View& view = permit.seen->view(home);
    const bool is_menu = plan_.step.in_popup && !plan_.is_keys;
    GuardResult result{Guard::window, true, expected_window(plan_), describe(home), "title"};
    const auto not_checked = [&](const char* why) {
        result = {Guard::window, false, result.expected, result.seen, why, false};
    };
    if (home.inferred && (is_menu || home.title.empty() || is_on_new_panel(plan_, view, permit.match))) {
        const auto [marks, same] = compare_surroundings(plan_, view, permit.match);
        if (!same || (marks == 0 && !home.title.empty())) {
            return NotYet{{Reason::window_mismatch, Guard::window, "the text around it as it was recorded",
                           "other surroundings, in " + describe(home)}};
        }
        result.how = "the pixels around the target";
        if (marks == 0) not_checked("no title was seen, and no text around the target was recorded");
        if (plan_.is_keys) not_checked("no title bar shows where the focus is");
    } else if (home.inferred) {
        result.how = plan_.is_keys ? "the pixels of the title bar, for title and focus" : "the pixels of the title bar";
        if (!plan_.window) not_checked("the step names no window, and any on this screen counts as the app's");
    }
    call_.decide(std::move(result));
    return {};
}

bool Guards::bring_forward(const Window& window) {
    if (brought_forward_ && stage_.now() < *brought_forward_ + between_raisings) return false;
    brought_forward_ = stage_.now();
    if (stage_.desktop.windows == nullptr) return false;
    call_.note("bringing forward " + describe(window));
    stage_.desktop.windows->bring_forward(window.id);
    return true;
}

void Guards::record(const Permit& permit) {
    const Window& window = *permit.window;
    const std::string revision = fmt::format("revision {}", permit.seen->revision);
    const std::string how = permit.match ? std::string(permit.match->how) : "pixels";
    const char* gap = stage_.desktop.screen.can_freeze() ? "" : ", on a screen that cannot be frozen";
    call_.decide({Guard::revision, true, plan_.screenshot ? "screenshot " + plan_.step.screenshot : "a current one",
                  revision, (permit.as_recorded ? how : "observing anew") + gap});
    if (permit.match) {
        const Rect& box = permit.match->box;
        call_.decide({Guard::region, true, describe(plan_.target->target),
                      fmt::format("[{}, {}, {}, {}]", box.x, box.y, box.width, box.height), how});
        call_.result.target = box + window.box.tl();
    }
    call_.result.window = window.box;
    call_.result.point = permit.point;
    call_.result.reobserved |= plan_.screenshot && !permit.as_recorded;
}

}  // namespace stillclick
