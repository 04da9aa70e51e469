#include <fmt/core.h>

#include "app/mcp/take.hpp"

namespace stillclick {
namespace {

/// A caret has shown by then.
constexpr Duration blink_time = 1300ms;

/// Text that would look like a mask in any field, as `...` or `0000` may.
bool is_masked_text(const std::string& text) { return text.find_first_not_of(text.substr(0, 1)) == std::string::npos; }

}  // namespace

void Take::type(const Type& type, const std::optional<Place>& place, Deeds& deeds) {
    // A click would move an editor's caret. Any other field is clicked even if it has the focus, which it may lack in a
    // replay.
    const auto& field = place ? place->element : std::nullopt;
    const bool is_editing = field && field->is_field() && field->focused && !field->is_one_line &&
                            lookout_.revision().clear->scene.focus == field->window;
    if (place && !is_editing) {
        point(Click{}, *place, {}, deeds);
        await_focus(*place);
    }
    const Episode episode = episode_of(Typed{}, {});
    if (builder_.propose_keys(episode, type)) carry_out(episode, place, deeds);
}

/// A click need not move the focus, and the text must not go to the field that had it before.
void Take::await_focus(const Place& place) {
    const Revision& revision = lookout_.revision();
    const Window* focused = revision.clear->window(revision.clear->scene.focus);
    const Window* window = revision.clear->window(place.window);
    const Refusal elsewhere(Reason::focus_lost, "the click did not put the focus there, so nothing was typed");
    if (focused == nullptr || window == nullptr ||
        revision.clear->home_of(*focused).id != revision.clear->home_of(*window).id) {
        throw Refusal(elsewhere);
    }
    Stage& stage = lookout_.stage();
    const Instant limit = stage.now() + blink_time;
    do {
        const SharedObservation seen = stage.observer.look();
        if (!seen->views.contains(place.window)) throw Refusal(elsewhere);
        bool another_has_it = false;
        for (const ListedElement& field : revision.elements) {
            if (!field.is_field() || field.window != place.window) continue;
            if (!field.focused && !overlaps_any(seen->views.at(place.window)->layout().carets, field.box)) continue;
            if (revision.on_screen(field).contains(place.point)) return;
            another_has_it = true;
        }
        if (another_has_it) throw Refusal(elsewhere);
    } while (place.element && place.element->is_field() && stage.desktop.screen.wait_for_change(limit) &&
             stage.now() < limit);
}

/// Learns how a secret looks, and makes one of text that the app masks.
void Take::take_echo(Step step, const std::optional<Place>& place, const Observation& after, Deeds& deeds) {
    Template* text = typed_by(step.action);
    const Revision& before = lookout_.revision();
    const Window* window =
        place ? before.clear->window(place->window) : before.clear->window(before.clear->scene.focus);
    if (text == nullptr) return;
    const auto field = std::ranges::find_if(before.elements, [&](const ListedElement& element) {
        return element.is_field() && (place ? before.on_screen(element).contains(place->point) : element.focused);
    });
    const bool has_field = field != before.elements.end();
    bool is_hidden = has_field && field->masked;
    if (window != nullptr && window->ours && after.views.contains(window->id)) {
        const View& was = before.clear->view(*window);
        const View& is = *after.views.at(window->id);
        const std::vector<Rect> marks = changed_marks(was, is, is.whole());
        is_hidden |= std::ranges::any_of(
            marks, [&](const Rect& mark) { return is_masked(is.ink(mark)) && !is_masked_text(text->source()); });
        const auto is_secret = [&](const std::string& name) { return engagement_.secrets.contains(name); };
        // After Enter, what is new there may be the next page.
        if (std::ranges::any_of(text->variables(), is_secret) && text->source().find('\n') == std::string::npos) {
            if (has_field || marks.size() <= 2)
                lookout_.redactor().learn_echo(was, is, has_field ? field->box : is.whole());
            if (has_field && field->is_one_line) lookout_.hide_field(*field);
        }
    }
    if (!is_hidden || !text->variables().empty() || text->source().empty()) return;
    const std::string value = text->expand({});
    const std::string name = builder_.conceal_typed(value);
    engagement_.secrets.try_emplace(name, value);
    adopt_secret(name);
    *text = Template::parse("${" + name + "}");
    logbook().held()->description = describe(step.action);
    deeds.notes.push_back(
        fmt::format("the app masks this text, so the script has ${{{0}}}; set {0} for a replay", name));
}

}  // namespace stillclick
