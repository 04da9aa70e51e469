#include "base/text.hpp"
#include "perception/guards/checks.hpp"
#include "perception/locator/effects.hpp"
#include "recorder/outcome_frame.hpp"
#include "recorder/proof.hpp"
#include "recorder/step_builder.hpp"

namespace stillclick {
namespace {

/// On a busy machine an app may take this long to answer.
constexpr Duration slow_answer = 1s;

bool has_the_same_menus(const Observation& before, const Observation& after) {
    return std::ranges::all_of(before.app_windows(), [&](const Window* window) {
        return is_titled(*window) || after.window(window->id) != nullptr;
    });
}

/// Such a text shows for as long as the work takes, which may be no time at all.
bool tells_of_progress(const Name& name) { return name.text.ends_with("...") || name.text.ends_with("…"); }

bool has_faded(const Effect& effect, const Episode& episode, Instant until) {
    const Observation& last = *episode.timeline.before(until);
    return last.views.contains(effect.window) &&
           !shows_mark(last, effect.window, *effect.name->look.view, effect.name->look.box);
}

/// An editor in a page draws its text itself, and has a hidden field for the keys.
bool is_in_an_editor(const ElementTree& tree) {
    return std::ranges::any_of(tree.widgets(), [](const Widget& each) { return each.focused && each.multi_line; });
}

bool moves_the_selection(const Action& action, bool is_on_selectable) {
    if (const auto* click = std::get_if<Click>(&action)) return is_on_selectable && click->hold == 0s;
    constexpr std::array keys{"left", "right", "up", "down", "home", "end", "pageup", "pagedown", "tab"};
    const auto* press = std::get_if<Press>(&action);
    return press != nullptr && std::ranges::count(keys, press->chord.key) > 0;
}

}  // namespace

/// Whether a replay, whose pointer stays where it acted, would see the effect too.
bool StepBuilder::would_recur(const Effect& effect, const Episode& episode, const SharedObservation& outcome,
                              Instant until) {
    if (!effect.name) return true;
    const Window* window = outcome->window(effect.window);
    // Where the caret or the selection has gone is no outcome.
    if (open_->is_in_text && effect.window == drafts_.back().window) return false;
    if (tells_of_progress(*effect.name) && has_faded(effect, episode, until)) return false;
    if (!is_proven(effect, episode, open_->before, outcome, reader_)) return false;
    // Nothing but its shape finds a picture that looks otherwise under the pointer, and a hint goes when that leaves.
    const bool is_under_pointer = window != nullptr && overlaps(open_->place, effect.name->look.box + window->box.tl());
    if (!std::holds_alternative<Absent>(effect.check) && (effect.name->is_text() || !is_under_pointer)) return true;
    const Instant left = episode.timeline.left(open_->place, open_->ended);
    return is_proven(effect, episode, open_->before, episode.timeline.before(std::min(until, left)), reader_);
}

/// A card that was dragged to another lane shows nothing new, so it is checked to be there.
void StepBuilder::add_place_of_drop(const Episode& episode, const SharedObservation& outcome, Draft& draft) {
    if (!open_->dropped_on || !open_->dropped_on->is_text() || !open_->target->target.label ||
        !open_->target->names[0].is_text())
        return;
    const Name& name = open_->target->names[0];
    const Target section{.label = open_->dropped_on->label};
    const Check check = Shows{{.label = name.label, .within = {section}}};
    const Query query{.target = std::get<Shows>(check).target,
                      .label = name.wanted(),
                      .within = {{section, open_->dropped_on->wanted()}}};
    if (has_come_about({&check, query}, episode, open_->before, outcome, reader_)) draft.effects.push_back({check});
}

void StepBuilder::learn_indicators(const Episode& episode, const Observation& after) {
    const WindowId window = drafts_.back().window;
    if (!after.views.contains(window) || !open_->before->views.contains(window)) return;
    const bool has_name = open_->target && open_->target->target.label;
    const SharedTree tree = episode.sight(after, window).tree;
    indicators_.learn(*episode.sight(*open_->before, window).tree, *tree, has_name ? open_->target->names[0].text : "",
                      open_->is_in_text || is_in_an_editor(*tree), reader_);
}

void StepBuilder::close_step(const Episode& episode, Instant until) {
    if (!open_ || open_->is_over) return;
    Draft& draft = drafts_.back();
    const SharedObservation outcome = outcome_frame(episode, *open_->before, open_->ended, until);
    const Observation& after = *outcome;
    const EffectHints hints{
        .tree = [&](const Observation& frame, const Window& window) { return episode.sight(frame, window.id).tree; },
        .counts =
            [&](const Window& window, const Rect& mark) {
                return !shows_mark(*open_->unhovered, window.id, after.view(window), mark) &&
                       came_of_gesture(episode, after, window, mark, open_->place, open_->ended);
            },
        .is_indicator = [&](const Name& name) { return indicators_.include(name); },
        .typed = open_->typed,
        .scrolled = std::holds_alternative<Scroll>(draft.step.action),
        .selected = moves_the_selection(draft.step.action, open_->selects),
        .without_dialog = without_dialog_};
    draft.effects.clear();
    draft.was_ignored = open_->is_on_open_menu && has_the_same_menus(*open_->before, after);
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
    if (hints.selected) {
        // The pointer may since have gone on to something that puts a hint in the status bar.
        learn_indicators(episode, *episode.timeline.before(std::min(until, open_->ended + reaction_time)));
        learn_indicators(episode, after);
    }
    const std::vector<Effect> effects = effects_between(*open_->before, after, namer_, hints);
    add_place_of_drop(episode, outcome, draft);
    // Keys that come hard on one another may be answered together, and a replay would see each answer in its turn.
    const std::string typed = normalised(open_->typed);
    const auto is_part_of_echo = [&](const Effect& effect) {
        return effect.name && effect.name->is_text() && effect.name->text != typed &&
               typed.starts_with(effect.name->text);
    };
    const auto is_whole_echo = [&](const Effect& effect) {
        return effect.name && effect.name->text.find(typed) != std::string::npos;
    };
    const bool was_hurried =
        !typed.empty() && until < open_->ended + reaction_time && std::ranges::none_of(effects, is_whole_echo);
    open_->ended_early = was_hurried && (after.at <= open_->ended || std::ranges::any_of(effects, is_part_of_echo));
    for (const Effect& effect : effects) {
        const bool is_of_windows = !effect.name && after.app_windows().size() != open_->before->app_windows().size();
        if ((was_hurried || open_->began_early) && !is_of_windows) continue;
        if (!would_recur(effect, episode, outcome, until)) continue;
        draft.effects.push_back(line_for(effect.check, effect.window, effect.name));
    }
    const auto is_unanswered = [&](const auto& entry) {
        const auto was = open_->before->views.find(entry.first);
        return was != open_->before->views.end() &&
               same_content(*was->second, *entry.second, episode.live_in(entry.first));
    };
    open_->may_answer_late = open_->presses && click != nullptr && until < open_->ended + slow_answer &&
                             draft.effects.empty() && std::ranges::all_of(after.views, is_unanswered);
}

}  // namespace stillclick
