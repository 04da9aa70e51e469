#include "recorder/step_builder.hpp"

#include "perception/locator/state.hpp"
#include "recorder/proof.hpp"

namespace stillclick {

Draft& StepBuilder::add_pointer_step(const Episode& episode, const Pointing& pointing, Instant ended,
                                     const std::function<Action(Target)>& action) {
    const Window& window = *pointing.window;
    const Description description = proven_target(episode, pointing, namer_);
    Open open{episode.timeline.before(pointing.at), ended, pointing.on_screen};
    const Element* under = episode.sight(*pointing.frame, window.id).tree->at(pointing.point);
    open.is_in_text = under != nullptr && under->role == Role::text && !under->has_parts &&
                      !pointing.frame->view(window).is_one_line(under->box);
    const bool is_plain_text =
        pointing.subject.point_matters && !pointing.subject.match.framed && !pointing.subject.match.label.empty();
    open.selects = under != nullptr && under->role != Role::area
                       ? under->role == Role::item || under->role == Role::text
                       : is_plain_text;
    open.target = description;
    open.presses = !episode.meant && (under != nullptr ? under->role == Role::button : pointing.subject.match.framed);
    if (pointing.subject.match.toggle) open.toggled = pointing.subject.match;
    Draft& draft = begin_step(episode, action(description.target), pointing.frame, window, std::move(open));
    draft.step.region = description.region;
    note(draft, *target_of(draft.step.action), description);
    // A flat button beside the target is no part of a dialog's message, and the target is checked anyway.
    std::erase_if(draft.context, [&](const Draft::Line& line) {
        return line.sample && (overlaps(line.sample->box, description.region) ||
                               (description.target.label && in_row(line.sample->box, description.region) &&
                                line.sample->box.width < 2 * description.region.width));
    });
    const auto caption = std::ranges::find_if(description.names, &Name::is_text);
    field_ = {window.id, description.region, caption == description.names.end() ? "" : caption->text};
    return draft;
}

void StepBuilder::add_hovers(const Episode& episode, const Pointing& revealed, int depth) {
    constexpr int deepest_menu = 6;
    auto hovered = hover_behind(episode, revealed, open_ ? open_->place : Rect{}, since());
    if (!hovered || depth == deepest_menu) return;
    add_hovers(episode, *hovered, depth + 1);
    close_step(episode, hovered->at);
    hovered->subject.point_matters = false;
    add_pointer_step(episode, *hovered, hovered->at, [](Target target) { return Hover{std::move(target)}; });
}

/// A press behind a modal dialog or on a disabled control does nothing, but for closing a menu.
bool StepBuilder::is_ignored(const Episode& episode, const Pointing& pointing) {
    const Observation& frame = *episode.timeline.before(pointing.at);
    const Window& window = *frame.window(pointing.window->id);
    const Element* element = episode.sight(frame, window.id).tree->at(pointing.point);
    const View& view = frame.view(window);
    // A tree may be older than the pixels, and a step that is left out is lost, so both have to say that it is
    // disabled.
    const bool is_disabled =
        element != nullptr && !element->enabled && !element->label.empty() && is_dim(view.ink(element->label), view);
    const bool is_dead =
        is_disabled && element->role != Role::label && (frame.scene.focus == window.id || !is_titled(window));
    // An agent's step is not done yet, and is refused by the guards.
    if (episode.meant || (!is_dead && frame.modal_over(window) == nullptr)) return false;
    // A hint that it brings up is not the doing of the step before.
    if (open_) open_->is_over = true;
    if (is_titled(window) && frame.has_popup())
        add_key_step(episode, Press{{.key = "escape"}}, pointing.at, pointing.at);
    return true;
}

void StepBuilder::add_click(const Episode& episode, const Clicked& clicked, Instant began, Instant ended) {
    auto pointing = pointing_at(episode, clicked.at, began, since());
    if (!pointing) return;
    auto opener = hover_that_switched_menus(episode, *pointing, since());
    if (opener) {
        opener->subject.point_matters = false;
        close_step(episode, opener->at);
        add_pointer_step(episode, *opener, opener->at, [](Target target) { return Hover{std::move(target)}; });
        pointing = pointing_at(episode, clicked.at, began, began);
    }
    if (is_ignored(episode, *pointing)) return;
    add_hovers(episode, *pointing);
    add_pointer_step(episode, *pointing, ended, [&](Target target) {
        return Click{std::move(target), clicked.button, clicked.count, clicked.modifiers, rounded(clicked.hold)};
    });
    // GTK ignores such a click if it comes soon, and closes the menu if not.
    open_->is_on_open_menu = opener.has_value();
}

void StepBuilder::add(const Episode& episode, const Clicked& clicked) {
    if (!add_click_that_pasted(episode, clicked))
        add_click(episode, clicked, episode.gesture->began, episode.gesture->ended);
}

void StepBuilder::add(const Episode& episode, const Scrolled& scrolled) {
    const auto pointing = pointing_at(episode, scrolled.at, episode.gesture->began, since());
    if (!pointing || pointing->frame->modal_over(*pointing->window) != nullptr) return;
    add_pointer_step(episode, *pointing, episode.gesture->ended, [&](Target target) {
        target.checked.reset();
        if (target.label) target.at.reset();
        return Scroll{std::move(target), scrolled.notches, scrolled.modifiers};
    });
}

/// What a thing with a name was dragged to, if that is another thing. Otherwise the drag is a stroke or a distance.
std::optional<Description> StepBuilder::drop_target(const Episode& episode, const Pointing& from, Point to) {
    const Window* window = from.frame->window_at(to);
    const Subject& source = from.subject;
    if (window == nullptr || !window->ours || source.role || (source.match.label.empty() && !source.element)) return {};
    const Sight sight = episode.sight(*from.frame, window->id);
    const Point point = to - window->box.tl();
    const bool is_same_window = window == from.window;
    Subject subject = subject_at(*sight.tree, point, !is_titled(*window));
    // Text that is merely nearest says less than the pane that the point is in.
    if (!subject.match.box.contains(point) && is_same_window) subject = surface_at(*sight.view, point);
    if (is_same_window && (subject.match.box.contains(from.point) || subject.role == Role::text)) return {};
    subject.point_matters = true;
    Description drop = describe_subject(sight, subject, point, namer_);
    drop.target.checked.reset();
    if (is_same_window)
        return drop.query(sight.view, {}).recorded && drop.region != sight.view->whole() ? std::optional(drop)
                                                                                         : std::nullopt;
    // Without a screenshot of its own, its point counts from the thing, and must be in it.
    const Rect& box = subject.match.box;
    drop.target.at = Point(std::clamp(point.x - box.x, 0, box.width), std::clamp(point.y - box.y, 0, box.height));
    return drop.target.label ? std::optional(drop) : std::nullopt;
}

void StepBuilder::add(const Episode& episode, const Dragged& dragged) {
    const auto [began, ended] = std::pair(episode.gesture->began, episode.gesture->ended);
    auto from = pointing_at(episode, dragged.from, began, since());
    if (!from || is_ignored(episode, *from)) return;
    const Observation& start = *episode.timeline.before(began);

    // Pressing on a menu's title and letting go on an entry is two clicks. So is one that slipped on its button.
    const Window* last = episode.timeline.before(ended)->window_at(dragged.to);
    const bool ends_in_menu =
        last != nullptr && last->ours && last->kind == WindowKind::popup && start.window(last->id) == nullptr &&
        last->box.contains(dragged.to) &&
        episode.timeline.before(episode.timeline.entered(last->box, ended))->window(last->id) != nullptr &&
        episode.timeline.before(episode.timeline.entered(last->box, ended))->window(last->id)->box == last->box;
    const Match& match = from->subject.match;
    const bool slipped =
        match.framed && !from->subject.point_matters && match.box.contains(dragged.to - from->window->box.tl());
    if (ends_in_menu || slipped) {
        add_click(episode, {dragged.from, dragged.button, 1, dragged.modifiers}, began, slipped ? ended : began);
        if (ends_in_menu) add_click(episode, {dragged.to}, ended, ended);
        return;
    }

    const auto drop = drop_target(episode, *from, dragged.to);
    from->subject.point_matters |= !drop;
    std::vector<Point> through;
    for (const Point& corner : drop ? std::vector<Point>{} : dragged.corners) through.push_back(corner - dragged.from);
    add_hovers(episode, *from);
    Draft& draft = add_pointer_step(episode, *from, ended, [&](Target target) {
        Drag drag{std::move(target), dragged.to - dragged.from, dragged.button, dragged.modifiers, through};
        if (drop) drag.to = drop->target;
        return drag;
    });
    if (drop && from->frame->window_at(dragged.to) == from->window) {
        note(draft, drop->target, *drop);
    } else if (drop) {
        keep(draft, *drop);
    }
    open_->place = grown({dragged.to, Size(1, 1)}, 8, 8);
    if (drop && !drop->names.empty()) open_->dropped_on = drop->names.front();
}

}  // namespace stillclick
