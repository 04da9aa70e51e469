#include "recorder/step_builder.hpp"

#include "base/text.hpp"
#include "perception/elements/message.hpp"
#include "perception/locator/effects.hpp"
#include "recorder/proof.hpp"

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
SharedObservation outcome_frame(const Timeline& timeline, const Observation& before, Instant ended, Instant until) {
    SharedObservation chosen;
    for (const SharedObservation& frame : timeline.frames()) {
        if (frame->at >= until || (frame->app_windows().empty() && frame->at > ended + closing_time)) continue;
        if (frame->at > ended && foreign_covers(*frame) <= foreign_covers(before)) chosen = frame;
    }
    return chosen ? chosen : timeline.before(std::min(until, ended + closing_time));
}

}  // namespace

StepBuilder::StepBuilder(const RecordOptions& options, Reader& reader)
    : options_(options), reader_(reader), namer_{reader_, 0, options.home, {}, options.folder} {
    if (options.account) account_.emplace(*options.account);
}

void StepBuilder::take(const Episode& episode) {
    namer_.now = episode.wall_time;
    close_step(episode, episode.effects_until);
    if (episode.gesture) {
        std::visit([&](const auto& what) { add(episode, what); }, episode.gesture->what);
    } else if (account_ && account_->best() == nullptr) {
        account_->look(drafts_.size(), episode, *episode.timeline.frames().back(), namer_);
    }
    publish(episode);
}

Draft& StepBuilder::begin_step(const Episode& episode, Action action, const SharedObservation& frame,
                               const Window& window, Open open) {
    if (account_) account_->look(drafts_.size(), episode, *open.before, namer_);
    const Sight sight = episode.sight(*frame, window.id);
    Draft& draft = drafts_.emplace_back();
    draft.step = {.action = std::move(action),
                  .window = namer_.title(frame->home_of(window).title),
                  .in_popup = !is_titled(window),
                  .screenshot = pictures_.add_screenshot(*sight.view)};
    draft.window = window.id;
    draft.notes.pointer = episode.timeline.pointer_at(frame->at) - window.box.tl();
    titles_.insert(draft.step.window->source());
    open.began_early = open_ && open_->ended_early;
    open_ = std::move(open);
    open_->unhovered = frame;
    add_context(episode, draft, *frame, window);
    return draft;
}

Draft::Line StepBuilder::line_for(const Check& check, WindowId window, const std::optional<Name>& name) {
    if (const auto* opened = std::get_if<WindowOpen>(&check)) titles_.insert(opened->title.source());
    return {check, window, name ? std::optional(pictures_.add_pictures(*name)) : std::nullopt};
}

/// Of two windows with one title, this one goes by a text that the other lacks.
void StepBuilder::add_distinction(const Episode& episode, Draft& draft, const Observation& frame,
                                  const Window& window) {
    constexpr size_t most_read = 8;
    std::vector<const Window*> twins = frame.app_windows();
    std::erase_if(twins, [&](const Window* other) {
        return other == &window || !is_titled(*other) || other->title != window.title;
    });
    if (twins.empty() || !is_titled(window)) return;
    const Sight sight = episode.sight(frame, window.id);
    std::vector<Rect> marks = sight.view->marks_in(sight.view->whole());
    std::erase_if(marks, [&](const Rect& mark) {
        const auto may_have_it = [&](const Window* twin) {
            return !frame.view(*twin).marks_like(sight.view->ink(mark)).empty() || frame.may_be_cut(*twin, mark);
        };
        return !wordy(mark) || episode.moves(window.id, mark) || frame.may_be_cut(window, mark) ||
               std::ranges::any_of(twins, may_have_it);
    });
    marks.resize(std::min(marks.size(), most_read));
    for (const Rect& mark : marks) {
        const Name name = namer_.name(sight.view, mark, *sight.tree);
        if (name.is_text() && !name.fleeting)
            return draft.context.push_back(line_for(Shows{{.label = name.label}}, window.id, name));
    }
}

void StepBuilder::add_context(const Episode& episode, Draft& draft, const Observation& frame, const Window& window) {
    const Sight sight = episode.sight(frame, window.id);
    // A replay stops for a window in front that the script does not know of, such as a palette open from the start.
    for (const Window* other : frame.app_windows()) {
        if (other == &frame.home_of(window)) break;
        const Pattern title = namer_.title(other->title);
        const bool is_unrelated = other->inferred && other->kind != WindowKind::dialog;
        if (is_titled(*other) && !is_unrelated && !titles_.contains(title.source()))
            draft.context.push_back(line_for(WindowOpen{title}, 0, {}));
    }
    add_distinction(episode, draft, frame, window);
    const auto is_its_owner = [&](const Window* other) {
        return other != &window && !other->inferred && other->box.area() > 2 * window.box.area();
    };
    const bool is_dialog = window.kind == WindowKind::dialog ||
                           (is_titled(window) && std::ranges::any_of(frame.app_windows(), is_its_owner));
    const Element* inner_dialog = sight.tree->around(
        {episode.timeline.pointer_at(open_->before->at) - window.box.tl(), Size(1, 1)}, Container::dialog);
    if (!is_dialog && inner_dialog == nullptr) return;
    for (const Rect& mark : is_dialog ? message_marks(*sight.tree) : message_marks(*sight.tree, *inner_dialog)) {
        if (frame.may_be_cut(window, mark)) continue;
        const Name name = namer_.name(sight.view, mark, *sight.tree);
        if (!name.is_text() && is_crowded(*sight.view)) continue;
        const Check check = Shows{{.label = name.label}};
        if (name.fleeting || std::ranges::count(draft.context, check, &Draft::Line::check) > 0) continue;
        draft.context.push_back(line_for(check, window.id, name));
    }
}

void StepBuilder::keep(Draft& draft, const Description& description) {
    for (const Name& name : description.names) {
        if (name.look.view) draft.notes.samples.push_back(pictures_.add_pictures(name));
    }
}

void StepBuilder::note(Draft& draft, const Target& target, const Description& description) {
    keep(draft, description);
    draft.notes.targets.push_back(description.noted);
    draft.notes.targets.back().target = describe(target);
}

/// Whether a replay, whose pointer stays where it acted, would see the effect too.
bool StepBuilder::would_recur(const Effect& effect, const Episode& episode, const SharedObservation& outcome,
                              Instant until) {
    if (!effect.name) return true;
    const Window* window = outcome->window(effect.window);
    // Where the caret or the selection has gone is no outcome.
    if (open_->is_in_text && effect.window == drafts_.back().window) return false;
    if (!is_proven(effect, episode, open_->before, outcome, reader_)) return false;
    // Nothing but its shape finds a picture that looks otherwise under the pointer, and a hint goes when that leaves.
    const bool is_under_pointer = window != nullptr && overlaps(open_->place, effect.name->look.box + window->box.tl());
    if (!std::holds_alternative<Absent>(effect.check) && (effect.name->is_text() || !is_under_pointer)) return true;
    const Instant left = episode.timeline.left(open_->place, open_->ended);
    return is_proven(effect, episode, open_->before, episode.timeline.before(std::min(until, left)), reader_);
}

void StepBuilder::close_step(const Episode& episode, Instant until) {
    if (!open_) return;
    Draft& draft = drafts_.back();
    const SharedObservation outcome = outcome_frame(episode.timeline, *open_->before, open_->ended, until);
    const Observation& after = *outcome;
    const EffectHints hints{
        .tree = [&](const Observation& frame, const Window& window) { return episode.sight(frame, window.id).tree; },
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
    std::vector<Effect> effects = effects_between(*open_->before, after, namer_, hints);
    // Keys that come hard on one another may be answered together, and a replay would see each answer in its turn.
    const auto is_whole_echo = [&](const Effect& effect) {
        return effect.name && !open_->typed.empty() &&
               effect.name->text.find(normalised(open_->typed)) != std::string::npos;
    };
    open_->ended_early =
        !open_->typed.empty() && until < open_->ended + reaction_time && std::ranges::none_of(effects, is_whole_echo);
    for (const Effect& effect : effects) {
        const bool is_of_windows = !effect.name && after.app_windows().size() != open_->before->app_windows().size();
        if ((open_->ended_early || open_->began_early) && !is_of_windows) continue;
        if (!would_recur(effect, episode, outcome, until)) continue;
        draft.effects.push_back(line_for(effect.check, effect.window, effect.name));
    }
}

void StepBuilder::publish(const Episode& episode) {
    if (drafts_.empty()) return;
    allow_for_live_areas(drafts_, episode);
    Script header = options_.header;
    if (options_.account) header.account = Account{Template::literal(*options_.account)};
    for (const auto& [name, value] : secrets_) header.secrets.push_back(name);
    Script script = compose(std::move(header), drafts_, account_ ? account_->best() : nullptr, pictures_);
    const Files files = pictures_.take_files();
    if (script == script_ && files.empty()) return;
    script_ = std::move(script);
    if (options_.on_progress) options_.on_progress(script_, files);
}

}  // namespace stillclick
