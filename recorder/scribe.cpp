#include "recorder/scribe.hpp"

#include "perception/elements/message.hpp"
#include "perception/locator/effects.hpp"

namespace stillclick {
namespace {

/// An app that has no window left this long after a gesture was ended in some other way.
constexpr Duration closing_time = 2s;

size_t foreign_covers(const Observation& frame) {
    size_t count = 0;
    for (const Window* window : frame.app_windows()) {
        count += std::ranges::count(frame.covers(*window, bounds(window->pixels)), false, &Window::ours);
    }
    return count;
}

/// The frame that shows what came of a gesture: the last before `until` in which the person has not yet turned away.
const Observation& outcome_frame(const Timeline& timeline, const Observation& before, Instant ended, Instant until) {
    const Observation* chosen = nullptr;
    for (const SharedObservation& frame : timeline.frames()) {
        if (frame->at >= until || (frame->app_windows().empty() && frame->at > ended + closing_time)) continue;
        if (frame->at > ended && foreign_covers(*frame) <= foreign_covers(before)) chosen = frame.get();
    }
    return chosen != nullptr ? *chosen : *timeline.before(std::min(until, ended + closing_time));
}

}  // namespace

Scribe::Scribe(const RecordOptions& options, Reader& reader)
    : options_(options), reader_(reader), namer_{reader_, 0, options.home, {}, options.folder} {
    if (options.account) account_.emplace(*options.account);
}

void Scribe::take(const Episode& episode) {
    namer_.now = episode.wall_time;
    close_step(episode, episode.effects_until);
    if (episode.gesture) {
        std::visit([&](const auto& what) { add(episode, what); }, episode.gesture->what);
    } else if (account_ && account_->best() == nullptr) {
        account_->look(drafts_.size(), episode, *episode.timeline.frames().back(), namer_);
    }
    publish(episode);
}

Draft& Scribe::begin_step(const Episode& episode, Action action, const SharedObservation& frame, const Window& window,
                          Open open) {
    if (account_) account_->look(drafts_.size(), episode, *open.before, namer_);
    const Sight sight = episode.sight(*frame, window.id);
    Draft& draft = drafts_.emplace_back();
    draft.step = {.action = std::move(action),
                  .window = namer_.title(frame->home_of(window).title),
                  .in_popup = !is_titled(window),
                  .screenshot = keepsakes_.add_screenshot(*sight.view)};
    draft.window = window.id;
    draft.notes.pointer = episode.timeline.pointer_at(frame->at) - window.box.tl();
    titles_.insert(draft.step.window->source());
    add_context(draft, sight, *frame, window);
    open_ = std::move(open);
    open_->unhovered = frame;
    return draft;
}

Draft::Line Scribe::line_for(const Check& check, WindowId window, const std::optional<Name>& name) {
    if (const auto* opened = std::get_if<WindowOpen>(&check)) titles_.insert(opened->title.source());
    return {check, window, name ? std::optional(keepsakes_.add_pictures(*name)) : std::nullopt};
}

void Scribe::add_context(Draft& draft, const Sight& sight, const Observation& frame, const Window& window) {
    // A replay stops for a window in front that the script does not know of, such as a palette open from the start.
    for (const Window* other : frame.app_windows()) {
        if (other == &frame.home_of(window)) break;
        const Pattern title = namer_.title(other->title);
        const bool is_unrelated = other->inferred && other->kind != WindowKind::dialog;
        if (is_titled(*other) && !is_unrelated && !titles_.contains(title.source()))
            draft.context.push_back(line_for(WindowOpen{title}, 0, {}));
    }
    const auto is_its_owner = [&](const Window* other) {
        return other != &window && !other->inferred && other->box.area() > 2 * window.box.area();
    };
    const bool is_dialog = window.kind == WindowKind::dialog ||
                           (is_titled(window) && std::ranges::any_of(frame.app_windows(), is_its_owner));
    if (!is_dialog) return;
    for (const Rect& mark : message_marks(*sight.view, sight.widgets)) {
        if (frame.may_be_cut(window, mark)) continue;
        const Name name = namer_.name(sight.view, mark, sight.widgets);
        if (!name.is_text() && is_crowded(*sight.view)) continue;
        const Check check = Shows{{.label = name.label}};
        if (name.fleeting || std::ranges::count(draft.context, check, &Draft::Line::check) > 0) continue;
        draft.context.push_back(line_for(check, window.id, name));
    }
}

void Scribe::keep(Draft& draft, const Description& description) {
    for (const Name& name : description.names) draft.notes.samples.push_back(keepsakes_.add_pictures(name));
}

void Scribe::close_step(const Episode& episode, Instant until) {
    if (!open_) return;
    Draft& draft = drafts_.back();
    const Observation& after = outcome_frame(episode.timeline, *open_->before, open_->ended, until);
    const EffectHints hints{.widgets = [&](const Window& window) { return episode.sight(after, window.id).widgets; },
                            .counts =
                                [&](const Window& window, const Rect& mark) {
                                    return !shows_mark(*open_->unhovered, window.id, after.view(window), mark) &&
                                           came_of_gesture(episode, after, window, mark, open_->place, open_->ended);
                                },
                            .typed = open_->typed,
                            .scrolled = std::holds_alternative<Scroll>(draft.step.action)};
    draft.effects.clear();
    if (std::holds_alternative<Hover>(draft.step.action) || !sends_input(draft.step.action)) return;

    const auto* click = std::get_if<Click>(&draft.step.action);
    if (open_->toggled && click != nullptr && after.views.contains(draft.window) && !draft.step.in_popup) {
        for (const Toggle& toggle : after.views.at(draft.window)->layout().toggles) {
            if (!overlaps(toggle.box, open_->toggled->toggle->box) || toggle.on == open_->toggled->toggle->on) continue;
            Target target = click->target;
            target.checked = toggle.on;
            target.at.reset();
            draft.effects.push_back({Shows{target}});
        }
    }
    for (const Effect& effect : effects_between(*open_->before, after, namer_, hints)) {
        draft.effects.push_back(line_for(effect.check, effect.window, effect.name));
    }
}

void Scribe::publish(const Episode& episode) {
    if (drafts_.empty()) return;
    allow_for_live_areas(drafts_, episode);
    Script header = options_.header;
    if (options_.account) header.account = Account{Template::literal(*options_.account)};
    for (const auto& [name, value] : secrets_) header.secrets.push_back(name);
    Script script = compose(std::move(header), drafts_, account_ ? account_->best() : nullptr, keepsakes_);
    const Files files = keepsakes_.take_files();
    if (script == script_ && files.empty()) return;
    script_ = std::move(script);
    if (options_.on_progress) options_.on_progress(script_, files);
}

}  // namespace stillclick
