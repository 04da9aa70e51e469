#include <fmt/core.h>

#include "perception/guards/target_in_view.hpp"
#include "perception/locator/backdrop.hpp"
#include "perception/locator/placement.hpp"
#include "perception/locator/state.hpp"
#include "player/actions/wheel_point.hpp"
#include "player/guards/guards.hpp"

namespace stillclick {
namespace {

/// A target whose place has held this long is at rest, whatever goes on glowing or spinning in it.
constexpr Duration long_rest = 1s;
constexpr Duration double_click_time = 520ms;
constexpr Duration focus_patience = 300ms;
/// A row that is only late must not be scrolled away from.
constexpr Duration before_scrolling = 700ms;
constexpr int most_pointer_moves = 3;
constexpr size_t most_resting_labels = 32;

/// Of several windows with one title, the only one that shows what was recorded, or else all.
std::vector<const Window*> as_recorded_among(const std::vector<const Window*>& windows, const Query& query,
                                             const Observation& seen) {
    if (windows.size() < 2 || !query.recorded || !is_titled(*windows.front())) return windows;
    std::vector<const Window*> same = windows;
    std::erase_if(same, [&](const Window* window) {
        return !same_content(*query.recorded->view, seen.view(*window), query.recorded->live);
    });
    return same.size() == 1 ? same : windows;
}

std::vector<NearMiss> nearest_of(std::vector<NearMiss> misses, const Query& query) {
    constexpr size_t most_named = 5;
    const Rect place = query.recorded ? query.recorded->region : Rect();
    std::ranges::stable_sort(misses, {}, [&](const NearMiss& miss) { return cv::norm(gap(miss.box, place)); });
    misses.resize(std::min(misses.size(), most_named));
    return misses;
}

/// The wheel was turned on nothing in particular, and that point means nothing in a window of another size.
bool scrolls_a_resized_window(const Plan& plan, const Window& window) {
    const auto& recorded = plan.target->recorded;
    return std::holds_alternative<Scroll>(plan.step.action) && plan.target->target.role == Role::area && recorded &&
           recorded->region == recorded->view->whole() && recorded->region != bounds(window.pixels);
}

}  // namespace

bool is_button(const std::optional<Match>& match) {
    return match && (match->framed || (match->widget && match->widget->role == Role::button));
}

bool is_in_own_title_bar(Point point, const Window& window, const std::optional<Match>& match) {
    constexpr int tallest_bar = 100;

    return is_titled(window) && !window.inferred && window.outer == window.box &&
           point.y < window.box.y + tallest_bar && !is_button(match);
}

NotYet Guards::region_fails(Reason reason, std::string seen, std::optional<Instant> retry_at) const {
    const std::string expected = plan_.target ? describe(plan_.target->target) : "the middle of the window";
    return {{reason, Guard::region, expected, std::move(seen)}, retry_at};
}

bool Guards::move_pointer(Point to) {
    if (pointer_moves_ == most_pointer_moves || stage_.observer.latest()->scene.pointer == to) return false;
    ++pointer_moves_;
    call_.note("moving the pointer, which may be what makes the difference");
    // A menu with an open submenu takes the first motion for the start of the way there.
    if (stage_.observer.latest()->has_popup()) {
        stage_.desktop.input.move(to + Point(1, 0));
        stage_.desktop.input.delivered(call_.deadline());
        stage_.settle(20ms);
    }
    stage_.desktop.input.move(to);
    stage_.desktop.input.delivered(call_.deadline());
    return true;
}

std::optional<NotYet> Guards::uncover(const Round& round, const Window& window, const Rect& box) {
    const auto covers = round.seen->covers(window, box);
    if (covers.empty()) return {};
    const Window& cover = *covers.front();
    if (is_titled(cover) && (!cover.ours || windows_.is_expected(cover))) bring_forward(round.seen->home_of(window));
    // Not every toolkit says that a tooltip is one, but no menu has a single entry and is in a recorded step's way.
    const bool may_be_tooltip =
        cover.ours && !is_titled(cover) && is_titled(window) &&
        (cover.kind == WindowKind::tooltip || plan_.screenshot || round.seen->view(cover).layout().marks.size() == 1);
    if (may_be_tooltip && round.effort != Effort::shapes) move_pointer(corner_of(window));
    return region_fails(Reason::target_covered, describe(cover) + " over it");
}

/// When to look again, if the list was scrolled or is about to be.
std::optional<Instant> Guards::scroll_for(const Round& round, const Window& window) {
    const Instant due =
        std::max({call_.started() + before_scrolling, scrolled_at_ + rest_time / 2,
                  std::min(scrolled_at_ + 4 * rest_time, stage_.observer.last_change() + rest_time / 2)});
    if (stage_.now() < due) return due;
    const auto turn =
        scroller_.next(*plan_.target, window, stage_.tree(*round.seen, window), round.seen->views.at(window.id));
    if (!turn) return {};
    if (scroller_.has_moved()) call_.renew();
    const Approval approval{.seen = round.seen, .window = &window, .point = window.box.tl() + turn->over};
    stage_.desktop.screen.frozen([&] {
        if (outdated(approval, *stage_.observer.look())) return;
        stage_.desktop.input.move(*approval.point);
        stage_.desktop.input.wheel({0, turn->notches});
    });
    call_.note(turn->notches > 0 ? "scrolling down to look for it" : "scrolling up to look for it");
    stage_.desktop.input.delivered(call_.deadline());
    if (stage_.desktop.windows != nullptr) stage_.desktop.windows->caught_up(window.id, call_.deadline());
    scrolled_at_ = stage_.now();
    return scrolled_at_ + rest_time / 2;
}

/// Where no frame without hover was to be had, the target was recorded as it looks under the pointer. And some things,
/// such as a scroll bar, show only once the pointer has been near.
void Guards::hover_as_recorded(const Query& query, const Round& round, const Window& window) {
    if (!query.recorded || plan_.is_keys) return;
    const Recorded& recorded = *query.recorded;
    const bool is_in_view = round.seen->view(window).whole() == recorded.view->whole() &&
                            round.seen->covers(window, recorded.region).empty();
    const bool was_hovered = recorded.pointer && recorded.region.contains(*recorded.pointer);
    const bool is_hovered_now = recorded.region.contains(round.seen->scene.pointer - window.box.tl());
    if (pointer_moves_ == 0 && was_hovered) {
        if (is_in_view) move_pointer(window.box.tl() + *recorded.pointer);
    } else if (pointer_moves_ == 0 && is_hovered_now && is_titled(window)) {
        move_pointer(corner_of(window));
    } else if (is_in_view && recorded.point && !round.seen->has_popup() &&
               stage_.now() >= call_.started() + before_scrolling / 2 && (was_hovered || pointer_moves_ == 0)) {
        // It may take more than one motion.
        const Point nudge(0, pointer_moves_ % 2);
        move_pointer(window.box.tl() + *recorded.point + nudge);
    }
}

NotYet Guards::not_found(const Query& query, const Round& round, const Sighted& sighted) {
    const Window& window = *sighted.window;
    const View& view = round.seen->view(window);
    const Finding& finding = sighted.finding;
    NotYet objection{{Reason::target_missing, Guard::region, describe(query.target),
                      "no such thing in " + describe(window), on_screen(nearest_of(finding.misses, query), window)}};
    if (!finding.matches.empty() || finding.doubtful.size() > 1) {
        objection.failure.reason = Reason::target_ambiguous;
        objection.failure.seen = fmt::format("{} that fit", finding.matches.size() + finding.doubtful.size());
        objection.failure.misses.clear();
        for (const Match& twin : finding.matches) {
            objection.failure.misses.push_back({describe(query.target), twin.box + window.box.tl(), "it has a twin"});
        }
        for (const Rect& twin : finding.doubtful) {
            objection.failure.misses.push_back({"what may be the same", twin + window.box.tl(), "it is unclear"});
        }
        if (round.effort != Effort::shapes && query.recorded &&
            !has_moved(*query.recorded->view, view, centre(query.recorded->region), query.recorded->live))
            hover_as_recorded(query, round, window);
        return objection;
    }
    if (auto covered = uncover(round, window, view.whole())) {
        const Window& cover = *round.seen->covers(window, view.whole()).front();
        const bool explains_it = query.recorded ? !round.seen->covers(window, query.recorded->region).empty()
                                                : !cover.ours || is_titled(cover);
        if (explains_it) return *covered;
        objection.failure.seen += ", with " + covered->failure.seen;
    }
    if (round.effort == Effort::shapes) return objection;
    hover_as_recorded(query, round, window);
    if (const Instant due = call_.started() + before_scrolling / 2; stage_.now() < due) objection.retry_at = due;
    if (round.effort == Effort::last && finding.misses.empty()) {
        objection.failure.misses = on_screen(nearest_misses(query, view, *stage_.recognizers(round, window)), window);
    }
    const bool may_scroll = query.recorded
                                ? is_titled(window) && !plan_.step.in_popup && query.target.role != Role::area
                                : !plan_.screenshot && !plan_.step.optional;
    if (may_scroll && &query == &*plan_.target && !plan_.is_keys && round.effort != Effort::last &&
        finding.doubtful.empty()) {
        // An open list takes the wheel, wherever that is turned.
        const auto turned =
            scroll_for(round, !query.recorded && round.seen->has_popup() ? *round.seen->app_windows().front() : window);
        if (!objection.retry_at) objection.retry_at = turned;
    }
    return objection;
}

std::variant<Guards::Sighted, NotYet> Guards::sight(const Query& query, const Round& round,
                                                    const std::vector<const Window*>& windows) {
    std::optional<Sighted> best;
    for (const Window* window : as_recorded_among(windows, query, *round.seen)) {
        Finding finding =
            find_cheaply(query, round.seen->view(*window), pointer_to(stage_.recognizers(round, *window)));

        if (best && !best->finding.matches.empty()) {
            for (Match twin : finding.matches) {
                twin.box += window->box.tl() - best->window->box.tl();
                best->finding.matches.push_back(twin);
            }
        } else if (!best || !finding.matches.empty() || (is_titled(*window) && !is_titled(*best->window))) {
            best = Sighted{window, std::move(finding)};
        }
        // An open menu takes the next click, so nothing behind it is a rival.
        if (best->finding.equal_pixels || (!is_titled(*best->window) && !best->finding.matches.empty())) break;
    }
    if (best->finding.matches.size() == 1 && best->finding.doubtful.empty()) return *std::move(best);
    return not_found(query, round, *best);
}

std::optional<NotYet> Guards::judge_state(const Round& round, const Window& window, Match& match) {
    const Query& query = *plan_.target;
    const View& view = round.seen->view(window);
    const bool hovered = window.box.contains(round.seen->scene.pointer) &&
                         is_hovered(match, round.seen->scene.pointer - window.box.tl());
    if (!match.widget && plan_.step.via_accessibility) {
        const Element* widget =
            stage_.tree(*round.seen, window).control_of(match.label.empty() ? match.box : match.label);
        if (widget != nullptr && widget->role != Role::label && widget->role != Role::area) match.widget = *widget;
    }
    const Round asking{round.seen, has_other_fill(query, match, view) ? Effort::meaning : round.effort};
    const auto objection = stillclick::judge_state(
        query, match, view, hovered,
        plan_.step.via_accessibility ? nullptr : pointer_to(stage_.recognizers(asking, window)));
    if (plan_.step.via_accessibility && !match.widget)
        return region_fails(Reason::target_missing, "it is not in an accessibility tree");
    if (!objection) return {};
    if (is_titled(window) && round.seen->scene.focus != window.id) bring_forward(window);
    if (objection->may_be_hover && round.effort != Effort::shapes && pointer_moves_ == 0) {
        move_pointer(hovered ? corner_of(round.seen->home_of(window)) : window.box.tl() + centre(match.box));
    }
    NotYet refusal = region_fails(objection->reason, objection->seen);
    refusal.failure.misses = {{describe(query.target), match.box + window.box.tl(), objection->seen}};
    return refusal;
}

/// Whether a press would get to the target, and not be used up by something that has no window over it.
std::optional<NotYet> Guards::judge_reach(const Round& round, const Window& window, const Match& match) {
    if (plan_.step.via_accessibility || std::holds_alternative<Hover>(plan_.step.action)) return {};
    if (is_behind_backdrop(*plan_.target, match, round.seen->view(window),
                           [&]() -> auto& { return stage_.tree(*round.seen, window); }))
        return region_fails(Reason::target_covered, "a dialog within the window, which dims it");
    // A recorded press beside an open list did what it does now. A written one on plain text may be meant to close it.
    const Role role = match.widget ? match.widget->role : match.framed ? Role::button : Role::label;
    const bool is_control = role != Role::label && role != Role::area && role != Role::menu && role != Role::combobox;
    if (!plan_.screenshot && is_control && is_titled(window) && round.seen->has_popup() &&
        stage_.desktop.windows != nullptr && stage_.desktop.windows->is_pointer_grabbed())
        return region_fails(Reason::target_covered,
                            "an open list or menu, which a click would only close; press escape first");
    return {};
}

std::optional<NotYet> Guards::judge_rest(const Window& window, const Match& match, const View& view) {
    const Rect place = match.label.empty() ? match.box : match.label;
    const auto& recorded = plan_.target->recorded;
    const bool in_place = recorded && same_place(recorded->match.box, match.box);
    if (match.how == "pixels" || (in_place && equal_in(*recorded->view, view, place))) return {};

    // A button that the pointer has just been on is still lighting up or down, but not its label.
    const RestingLabel label{window.id, match.label, view.ink(match.label).colour};
    const auto is_as = [&](const RestingLabel& then) {
        return then.window == window.id && same_place(then.box, label.box) &&
               colour_distance(then.colour, label.colour) <= 4;
    };
    if (match.framed && stage_.observer.was_pointed_at(match.box + window.box.tl()) &&
        (std::ranges::any_of(stage_.resting, is_as) ||
         (in_place && is_as({window.id, recorded->match.label, recorded->view->ink(recorded->match.label).colour})))) {
        return {};
    }
    if (place != steady_place_) {
        steady_place_ = place;
        steady_since_ = stage_.now();
    }
    const Rect watched = match.toggle ? place | match.toggle->box : place;
    const Instant at_rest =
        std::min(stage_.observer.last_change(window.id, watched) + rest_time, steady_since_ + long_rest);
    if (stage_.observer.latest()->at < at_rest)
        return region_fails(Reason::target_changed, "it is still moving or fading", at_rest);
    if (stage_.resting.size() == most_resting_labels) stage_.resting.pop_front();
    stage_.resting.push_back(label);
    return {};
}

/// Moves the point away from the press before, or waits, so that the app does not see a double click.
std::optional<NotYet> Guards::keep_single(Aim& aim, const Window& window, const View& view) const {
    if (!last_press_ || stage_.now() >= last_press_->at + double_click_time) return {};
    if (std::holds_alternative<Hover>(plan_.step.action) || std::holds_alternative<Scroll>(plan_.step.action))
        return {};
    const Point last = last_press_->point - window.box.tl();
    const auto apart = [&](Point point) { return std::max(std::abs(point.x - last.x), std::abs(point.y - last.y)); };
    constexpr int stride = 16;
    NotYet too_recent =
        region_fails(Reason::target_changed, "the click before is too recent", last_press_->at + double_click_time);
    // GTK counts a click elsewhere in the same list towards a double click.
    const auto* click = std::get_if<Click>(&plan_.step.action);
    if (click != nullptr && click->count > 1) return too_recent;
    // It also takes a click beside a menu that has only just opened for the end of the one that opened it.
    if (is_titled(window) && plan_.screenshot && stage_.observer.latest()->has_popup()) return too_recent;
    if (apart(aim.point) >= stride) return {};
    // Toolkits allow 5 pixels, times the scale.
    const int enough = std::clamp(view.line_height() * 2 / 3, 6, stride);
    for (const int shift : {0, stride, -stride}) {
        if (shift != 0 && aim.room.empty()) break;
        Point point = aim.point;
        if (shift != 0) point.x = std::clamp(point.x + shift, aim.room.x, aim.room.br().x - 1);
        if (apart(point) < enough) continue;
        aim.point = point;
        return {};
    }
    return too_recent;
}

/// One that GTK would make a double click of with a press at this point, although others came between.
std::optional<Instant> Guards::press_that_still_counts(Point point, const Permit& permit) const {
    constexpr int nearest_apart = 16;
    if (!last_press_) return {};
    if (is_in_own_title_bar(point, *permit.window, permit.match) && last_press_->in_title_bar)
        return last_press_->in_title_bar;
    const auto& text = last_press_->on_text;
    if (!text || text->second == last_press_->at || is_button(permit.match) || !is_titled(*permit.window) ||
        !std::holds_alternative<Click>(plan_.step.action) || cv::norm(text->first - point) >= nearest_apart)
        return {};
    return text->second;
}

std::optional<NotYet> Guards::judge_drop(const Round& round, Permit& permit) {
    const auto* drag = std::get_if<Drag>(&plan_.step.action);
    if (drag == nullptr) return {};
    if (plan_.drop) {
        auto sighted = sight(*plan_.drop, round, round.seen->app_windows());
        if (auto* objection = std::get_if<NotYet>(&sighted)) return std::move(*objection);
        const auto& [window, finding] = std::get<Sighted>(sighted);
        const auto aim = aim_at(*plan_.drop, finding.matches.front(), round.seen->view(*window));
        if (!aim) return region_fails(Reason::target_missing, "the place to drop it is not in its target");
        permit.rest_on(preconditions_of(finding.matches.front(), *plan_.drop, *round.seen, *window));
        permit.drop = window->box.tl() + aim->point;
        permit.drop_box = finding.matches.front().box + window->box.tl();
        if (const Rect& label = finding.matches.front().label; !plan_.screenshot && !label.empty())
            permit.drop_label = look_at(round.seen->views.at(window->id), label);
        permit.drop_window = window->id;
    } else {
        permit.drop = *permit.point + std::get<Point>(drag->to) * permit.scale;
    }
    const Window* under = round.seen->window_at(*permit.drop);
    if (under == nullptr || under->ours) return {};
    return region_fails(Reason::target_covered, describe(*under) + " where the drag would end");
}

std::optional<NotYet> Guards::judge_pointer(const Round& round, const std::vector<const Window*>& windows,
                                            Permit& permit) {
    const Observation& seen = *round.seen;
    permit.window = windows.front();
    Aim aim{centre(bounds(permit.window->pixels))};
    if (plan_.target && !scrolls_a_resized_window(plan_, *permit.window)) {
        // Once it has been raised, it may no longer be told from another of its title.
        const auto raised = std::ranges::find(windows, found_in_, &Window::id);
        auto sighted = sight(*plan_.target, round, raised == windows.end() ? windows : std::vector{*raised});
        if (auto* objection = std::get_if<NotYet>(&sighted)) return std::move(*objection);
        permit.window = std::get<Sighted>(sighted).window;
        Match& match = permit.match.emplace(std::get<Sighted>(sighted).finding.matches.front());
        const Window& window = *permit.window;
        const View& view = seen.view(window);

        permit.rest_on(preconditions_of(match, *plan_.target, seen, window));
        // What hides a part of the label may hide more of its text, unless the person saw no more of it either.
        const Rect text = match.how == "pixels" ? Rect() : grown(match.label, match.label.height / 2, 0);
        if (auto covered = uncover(round, window, text)) return covered;
        if (auto wrong = judge_state(round, window, match)) return wrong;
        if (auto blocked = judge_reach(round, window, match)) return blocked;
        auto found = aim_at(*plan_.target, match, view);
        // The wheel does the same anywhere on a surface, whatever has come under the recorded point.
        if (!found && std::holds_alternative<Scroll>(plan_.step.action) && plan_.target->target.role == Role::area &&
            round.effort != Effort::shapes) {
            if (const auto point = wheel_point(match.box, stage_.tree(seen, window))) found = Aim{*point};
        }
        if (!found) return region_fails(Reason::target_missing, "the point is outside it, or on something else");
        if (auto restless = judge_rest(window, match, view)) return restless;
        aim = *found;
    } else if (std::holds_alternative<Scroll>(plan_.step.action)) {
        const auto point = wheel_point(bounds(permit.window->pixels), stage_.tree(seen, *permit.window));
        if (!point)
            return region_fails(Reason::target_covered,
                                "controls all across it, which the wheel would change; give `over`");
        aim.point = *point;
    }
    const Window& window = *permit.window;
    if (auto early = keep_single(aim, window, seen.view(window))) return early;
    if (const auto earlier = press_that_still_counts(window.box.tl() + aim.point, permit);
        earlier && stage_.now() < *earlier + double_click_time)
        return region_fails(Reason::target_changed, "the click before is too recent", *earlier + double_click_time);
    const Rect spot = grown({aim.point, Size(1, 1)}, 1, 1);
    if (auto covered = uncover(round, window, {aim.point, Size(1, 1)})) return covered;
    permit.point = window.box.tl() + aim.point;
    permit.scale = aim.scale;
    permit.preconditions.push_back({window.id, seen.views.at(window.id), spot & bounds(window.pixels)});
    if (seen.window_at(*permit.point) != &window)
        return region_fails(Reason::target_missing, "the point is outside the window");

    // A person's click gives its window the focus, but the sandbox's window manager leaves clicks alone.

    if (seen.scene.focus != window.id && !seen.has_popup() && stage_.desktop.windows != nullptr) {
        if (!brought_forward_) bring_forward(window);
        found_in_ = window.id;
        const Instant patience_ends = *brought_forward_ + focus_patience;
        if (stage_.now() < patience_ends)
            return region_fails(Reason::focus_lost, "its window is coming forward", patience_ends);
    }
    return judge_drop(round, permit);
}

}  // namespace stillclick
