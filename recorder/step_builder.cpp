#include "recorder/step_builder.hpp"

#include "perception/elements/message.hpp"

namespace stillclick {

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
    if (!sight.tree->has_dialog()) without_dialog_[window.id] = sight.tree;
    std::erase_if(without_dialog_, [&](const auto& entry) { return frame->window(entry.first) == nullptr; });
    draft.notes.pointer = episode.timeline.pointer_at(frame->at) - window.box.tl();
    titles_.insert(draft.step.window->source());
    open.began_early = open_ && open_->ended_early;
    draft.may_be_late = open_ && open_->may_answer_late;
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
        if ((!name.is_text() || name.is_lone_letter()) && is_crowded(*sight.view)) continue;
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
