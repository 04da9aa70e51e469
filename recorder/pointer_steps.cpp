#include "recorder/scribe.hpp"

namespace stillclick {

Draft& Scribe::add_pointer_step(const Episode& episode, const Pointing& pointing, Instant ended,
                                const std::function<Action(Target)>& action) {
    const Window& window = *pointing.window;
    const Description description =
        describe_subject(episode.sight(*pointing.frame, window.id), pointing.subject, pointing.point, namer_);
    Open open{episode.timeline.before(pointing.at), ended, pointing.on_screen};
    if (pointing.subject.thing.toggle) open.toggled = pointing.subject.thing;
    Draft& draft = begin_step(episode, action(description.target), pointing.frame, window, std::move(open));
    draft.step.region = description.region;
    keep(draft, description);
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

void Scribe::add_hovers(const Episode& episode, const Pointing& revealed, int depth) {
    constexpr int deepest_menu = 6;
    auto hovered = hover_behind(episode, revealed, open_ ? open_->place : Rect{}, since());
    if (!hovered || depth == deepest_menu) return;
    add_hovers(episode, *hovered, depth + 1);
    close_step(episode, hovered->at);
    hovered->subject.point_matters = false;
    add_pointer_step(episode, *hovered, hovered->at, [](Target target) { return Hover{std::move(target)}; });
}

void Scribe::add_click(const Episode& episode, const Clicked& clicked, Instant began, Instant ended) {
    const auto pointing = pointing_at(episode, clicked.at, began, since());
    if (!pointing) return;
    add_hovers(episode, *pointing);
    add_pointer_step(episode, *pointing, ended, [&](Target target) {
        return Click{std::move(target), clicked.button, clicked.count, clicked.modifiers};
    });
}

void Scribe::add(const Episode& episode, const Clicked& clicked) {
    if (!add_click_that_pasted(episode, clicked))
        add_click(episode, clicked, episode.gesture->began, episode.gesture->ended);
}

void Scribe::add(const Episode& episode, const Scrolled& scrolled) {
    const auto pointing = pointing_at(episode, scrolled.at, episode.gesture->began, since());
    if (!pointing) return;
    add_pointer_step(episode, *pointing, episode.gesture->ended, [&](Target target) {
        target.checked.reset();
        if (target.label) target.at.reset();
        return Scroll{std::move(target), scrolled.notches, scrolled.modifiers};
    });
}

void Scribe::add(const Episode& episode, const Dragged& dragged) {
    const auto [began, ended] = std::pair(episode.gesture->began, episode.gesture->ended);
    auto from = pointing_at(episode, dragged.from, began, since());
    if (!from) return;
    const Observation& start = *episode.timeline.before(began);

    // Pressing on a menu's title and letting go on an entry is two clicks. So is one that slipped on its button.
    const Window* last = episode.timeline.before(ended)->window_at(dragged.to);
    const bool ends_in_menu =
        last != nullptr && last->ours && last->kind == WindowKind::popup && start.window(last->id) == nullptr &&
        last->box.contains(dragged.to) &&
        episode.timeline.before(episode.timeline.entered(last->box, ended))->window(last->id) != nullptr &&
        episode.timeline.before(episode.timeline.entered(last->box, ended))->window(last->id)->box == last->box;
    const Thing& thing = from->subject.thing;
    const bool slipped =
        thing.framed && !from->subject.point_matters && thing.box.contains(dragged.to - from->window->box.tl());
    if (ends_in_menu || slipped) {
        add_click(episode, {dragged.from, dragged.button, 1, dragged.modifiers}, began, slipped ? ended : began);
        if (ends_in_menu) add_click(episode, {dragged.to}, ended, ended);
        return;
    }

    std::variant<Target, Point> to = dragged.to - dragged.from;
    std::optional<Description> drop;
    if (const Window* window = start.window_at(dragged.to); window != nullptr && window->ours) {
        const Sight sight = episode.sight(start, window->id);
        const Point point = dragged.to - window->box.tl();
        Subject subject = subject_at(*sight.view, point, sight.widgets, !is_titled(*window));
        subject.point_matters = true;
        const bool is_another = window->id != from->window->id || subject.thing.label != thing.label;
        if (!subject.thing.label.empty() && is_another) drop = describe_subject(sight, subject, point, namer_);
        if (drop && drop->target.label) {
            // Without a region of its own, its point counts from the thing, and must be in it.
            const Rect& box = subject.thing.box;
            drop->target.at =
                Point(std::clamp(point.x - box.x, 0, box.width), std::clamp(point.y - box.y, 0, box.height));
            drop->target.checked.reset();
            if (!thing.label.empty() &&
                (box.contains(point) || !from->subject.point_matters || !in_row(box, thing.box)))
                to = drop->target;
        }
    }
    from->subject.point_matters |= std::holds_alternative<Point>(to);
    add_hovers(episode, *from);
    Draft& draft = add_pointer_step(episode, *from, ended, [&](Target target) {
        return Drag{std::move(target), to, dragged.button, dragged.modifiers};
    });
    if (std::holds_alternative<Target>(to)) keep(draft, *drop);
    open_->place = grown({dragged.to, Size(1, 1)}, 8, 8);
}

}  // namespace stillclick
