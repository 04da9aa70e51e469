#include "player/actions/action_executor.hpp"

#include <utility>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "perception/guards/field.hpp"
#include "platform/stop.hpp"
#include "player/actions/arrival.hpp"

namespace stillclick {
namespace {

/// How many keys go out on one look at the focus.
constexpr size_t keys_at_once = 64;
/// How long the keys before may take to show.
constexpr Duration echo_time = 150ms;
constexpr int drag_stops = 8;
constexpr int stroke_pitch = 16;

[[noreturn]] void app_does_not(const std::string& expected) {
    if (stop_requested()) throw Stopped();
    throw StepFailed({Reason::app_unresponsive, {}, expected, "that it did not in time"});
}

/// Runs a function when it goes out of scope, however that comes about.
class Finally {
public:
    explicit Finally(std::function<void()> last) : last_(std::move(last)) {}
    Finally(const Finally&) = delete;
    Finally& operator=(const Finally&) = delete;
    ~Finally() {
        try {
            last_();
        } catch (const MachineError& error) {
            log::debug("could not let go: {}", error.what());
        }
    }

private:
    std::function<void()> last_;
};

}  // namespace

Permit ActionExecutor::perform(const Step& step) {
    if (step.via_accessibility) return through_accessibility(step.action);
    const auto hover = [&](const Hover&) {
        return guarded_([&](const Permit& permit) { input_.move(*permit.point); });
    };
    const auto scroll = [&](const Scroll& action) {
        return guarded_([&](const Permit& permit) {
            input_.move(*permit.point);
            hold(action.modifiers, true);
            input_.wheel(action.notches);
            hold(action.modifiers, false);
        });
    };
    Permit permit = std::visit(
        Overloaded{
            hover, scroll, [&](const Click& action) { return action.hold > 0s ? long_press(action) : click(action); },
            [&](const Close&) {
                return guarded_([&](const Permit& approved) { stage_.desktop.windows->close(approved.window->id); });
            },
            [&](const Drag& action) { return drag(action); },
            [&](const Type& action) { return type(action.text.expand(variables_)); },
            [&](const Paste& action) { return paste(action); }, [&](const Fill& action) { return fill(action); },
            [&](const Press& action) {
                return action.hold > 0s ? hold_key(action) : press(action.chord, action.times);
            },
            [](const auto&) -> Permit { throw std::logic_error("this action sends nothing"); }},
        step.action);
    await_delivery();
    return permit;
}

void ActionExecutor::await_delivery() {
    call_.renew();
    if (!input_.delivered(call_.deadline())) app_does_not("the desktop to take the input");
}

void ActionExecutor::await_handling(const Permit& permit) {
    await_delivery();
    if (stage_.desktop.windows != nullptr) stage_.desktop.windows->caught_up(permit.window->id, call_.deadline());
}

void ActionExecutor::hold(const Modifiers& modifiers, bool down) {
    for (const std::string& key : modifiers.keys()) input_.key(key, down);
}

Permit ActionExecutor::click(const Click& click) {
    return guarded_([&](const Permit& permit) {
        input_.move(*permit.point);
        hold(click.modifiers, true);
        for (int count = 0; count < click.count; ++count) {
            input_.button(click.button, true);
            input_.button(click.button, false);
        }
        hold(click.modifiers, false);
    });
}

Permit ActionExecutor::long_press(const Click& click) {
    Permit permit = guarded_([&](const Permit& approved) {
        input_.move(*approved.point);
        hold(click.modifiers, true);
        input_.button(click.button, true);
    });
    const Finally let_go([&] {
        input_.button(click.button, false);
        hold(click.modifiers, false);
    });
    stage_.pause(click.hold);
    return permit;
}

Permit ActionExecutor::hold_key(const Press& press) {
    prepare(press.chord);
    Permit permit = guarded_([&](const Permit&) {
        hold(press.chord.modifiers, true);
        input_.key(press.chord.key, true);
    });
    const Finally let_go([&] {
        input_.key(press.chord.key, false);
        hold(press.chord.modifiers, false);
    });
    // The key repeats into whatever has the focus, so it is let go as soon as that moves.
    for (const Instant end = stage_.now() + press.hold; stage_.now() < end;) {
        stage_.desktop.screen.wait_for_change(end);
        if (stop_requested()) throw Stopped();
        if (stage_.observer.look()->scene.focus != permit.seen->scene.focus)
            throw StepFailed({Reason::focus_lost, Guard::window, "the focus to stay in " + describe(*permit.window),
                              "it move while the key was held"});
    }
    return permit;
}

/// Drag and drop is a conversation within the app, which must have had its say at each stop.
void ActionExecutor::let_app_follow(const Permit& permit) {
    await_handling(permit);
    stage_.settle(20ms);
    if (stop_requested()) throw Stopped();
}

void ActionExecutor::follow_drop_target(Permit& permit) {
    const SharedObservation now = stage_.observer.look();
    const Window* window = now->window(permit.drop_window);
    if (!permit.drop_label || window == nullptr) return;
    const std::vector<Rect> places = now->view(*window).marks_like(permit.drop_label->ink);
    if (places.size() != 1 || permit.drop_label->view->marks_like(permit.drop_label->ink).size() != 1) return;
    const Point shift = places[0].tl() - permit.drop_label->box.tl();
    *permit.drop += shift;
    permit.drop_box += shift;
    permit.drop_label->box += shift;
}

Permit ActionExecutor::drag(const Drag& drag) {
    Permit permit = guarded_([&](const Permit& approved) {
        input_.move(*approved.point);
        hold(drag.modifiers, true);
        input_.button(drag.button, true);
    });
    bool dropped = false;
    // A drag that cannot be finished is let go where it began, where that drops nothing.
    const Finally let_go([&] {
        if (dropped) return;
        input_.move(*permit.point);
        input_.button(drag.button, false);
        hold(drag.modifiers, false);
    });
    let_app_follow(permit);
    std::vector<Point> path{*permit.point};
    for (const Point& corner : drag.through) path.push_back(*permit.point + corner * permit.scale);
    path.push_back(*permit.drop);
    for (size_t leg = 1; leg < path.size(); ++leg) {
        // A painting program smooths a stroke between the points that it is given.
        const int stops =
            drag.through.empty()
                ? drag_stops
                : std::clamp(static_cast<int>(cv::norm(path[leg] - path[leg - 1])) / stroke_pitch, 1, 2 * drag_stops);
        for (int stop = 1; stop <= stops; ++stop) {
            const Point reached = path[leg - 1] + (path[leg] - path[leg - 1]) * stop / stops;
            input_.move(reached);
            let_app_follow(permit);
            // What gives way to the pointer, as the rows of a sortable list do, is not chased.
            if (stop < stops && !permit.drop_box.contains(reached)) follow_drop_target(permit);
            path.back() = *permit.drop;
        }
    }
    const Window* meant = permit.seen->window_at(*permit.drop);
    stage_.desktop.screen.frozen([&] {
        const SharedObservation now = stage_.observer.look();
        const auto is_under = [&](const Window& window) {
            return window.outer.contains(*permit.drop) &&
                   (is_titled(window) || !window.ours || permit.seen->window(window.id));
        };
        const auto under = std::ranges::find_if(now->scene.windows, is_under);
        if (under != now->scene.windows.end() && (meant == nullptr ? !under->ours : under->id != meant->id)) return;
        input_.move(*permit.drop);  // a person may have moved the mouse since
        input_.button(drag.button, false);
        hold(drag.modifiers, false);
        dropped = true;
    });
    if (!dropped)
        throw StepFailed({Reason::target_covered, Guard::window, "the place to drop it", "another window there"});
    return permit;
}

size_t ActionExecutor::prepare(std::u32string_view text) {
    const size_t ready = text.empty() ? 0 : input_.prepare(text, call_.deadline());
    if (ready == 0 && !text.empty()) app_does_not("the app to take the keys before");
    const auto may_drop = [&](char32_t character) { return input_.may_drop(character); };
    const size_t sure = std::ranges::find_if(text, may_drop) - text.begin();
    return std::min({ready, keys_at_once, std::max<size_t>(sure, 1)});
}

/// A character that may be dropped goes out alone, on a screen at rest, and has to be seen to arrive.
void ActionExecutor::let_echoes_end(std::u32string_view text) {
    if (std::exchange(all_echoed_, false) || text.empty() || !input_.may_drop(text[0])) return;
    stage_.observer.look();
    stage_.settle(echo_time);
}

void ActionExecutor::await_arrival(const Permit& permit, std::u32string_view sent) {
    if (sent.empty() || !input_.may_drop(sent[0])) return;
    const SharedObservation before = stage_.observer.latest();
    stage_.until(call_, [&](const Round& round) -> std::optional<NotYet> {
        if (shows_typing(*before, *round.seen, permit.window->id)) return {};
        return NotYet{{Reason::effect_missing,
                       {},
                       "each character to appear",
                       "no sign of one, which the keyboard there may lack"}};
    });
    all_echoed_ = true;
}

void ActionExecutor::prepare(const Chord& chord) {
    if (const std::u32string key = to_utf32(chord.key); key.size() == 1) prepare(key);
}

void ActionExecutor::strike(const Chord& chord) {
    hold(chord.modifiers, true);
    input_.key(chord.key, true);
    input_.key(chord.key, false);
    hold(chord.modifiers, false);
}

/// Later keys of a step need only that the focus has stayed: the first ones may well have changed title and pixels.
void ActionExecutor::keys_on(const Permit& permit, const std::function<void()>& send) {
    await_delivery();
    stage_.until(call_, [&](const Round&) -> std::optional<NotYet> {
        std::optional<NotYet> objection;
        stage_.desktop.screen.frozen([&] {
            const SharedObservation now = stage_.observer.look();
            const Window* focused = now->window(now->scene.focus);
            if (focused != nullptr && focused->ours && now->home_of(*focused).id == permit.window->id) return send();
            objection = NotYet{{Reason::focus_lost, Guard::window, "the focus to stay in " + describe(*permit.window),
                                focused != nullptr ? "it in " + describe(*focused) : "it in no window"}};
        });
        return objection;
    });
}

void ActionExecutor::type_on(const Permit& permit, std::u32string_view text) {
    while (!text.empty()) {
        const size_t count = prepare(text);
        let_echoes_end(text);
        keys_on(permit, [&] { input_.type(text.substr(0, count)); });
        await_arrival(permit, text);
        text.remove_prefix(count);
    }
}

Permit ActionExecutor::type(const std::string& text) {
    const std::u32string characters = to_utf32(text);
    const size_t first = prepare(characters);
    let_echoes_end(characters);
    Permit permit = guarded_([&](const Permit&) { input_.type(characters.substr(0, first)); });
    await_arrival(permit, characters);
    type_on(permit, std::u32string_view(characters).substr(first));
    return permit;
}

Permit ActionExecutor::press(const Chord& chord, int times) {
    prepare(chord);
    Permit permit = guarded_([&](const Permit&) { strike(chord); });
    for (int count = 1; count < times; ++count) keys_on(permit, [&] { strike(chord); });
    return permit;
}

Permit ActionExecutor::paste(const Paste& paste) {
    const std::string text = paste.text.expand(variables_);
    if (stage_.desktop.clipboard == nullptr || has_secret(paste.text)) return type(text);
    return with_clipboard(text, [&] { return press(paste.chord, 1); });
}

Permit ActionExecutor::with_clipboard(const std::string& text, const std::function<Permit()>& act) {
    std::optional<Permit> permit;
    // The guards may use up one timeout before the app is given another to take the text.
    const Instant deadline = call_.deadline() + (call_.deadline() - call_.started());
    if (!stage_.desktop.clipboard->lend(text, [&] { permit = act(); }, deadline)) {
        if (stop_requested()) throw Stopped();
        throw StepFailed(
            {Reason::effect_missing, {}, "the app to take the text from the clipboard", "that it did not"});
    }
    return *permit;
}

void ActionExecutor::await_focus(const Permit& permit) {
    await_handling(permit);
    stage_.until(call_, [&](const Round& round) -> std::optional<NotYet> {
        const Window* window = round.seen->window(permit.window->id);
        if (window != nullptr &&
            took_the_focus(*permit.match, permit.seen->view(*permit.window), *window, stage_, round))
            return {};
        return NotYet{{Reason::focus_lost, Guard::window, "the field to take the focus", "no sign of it there"}};
    });
}

void ActionExecutor::read_back(const Permit& permit, const std::string& text, bool is_secret) {
    await_handling(permit);
    stage_.observer.look();
    stage_.settle(20ms);
    stage_.until(call_, [&](const Round& round) -> std::optional<NotYet> {
        const Window* window = round.seen->window(permit.window->id);
        // A code that is complete may be submitted by itself.
        if (window == nullptr) return {};
        const auto other = other_text_in(*permit.match, text, permit.seen->view(*permit.window),
                                         stage_.tree(*round.seen, *window), stage_.reader);
        if (!other) return {};
        return NotYet{
            {Reason::effect_missing, {}, "the field to hold the text", is_secret ? "another text in it" : *other}};
    });
}

bool ActionExecutor::has_secret(const Template& text) const {
    return std::ranges::any_of(text.variables(),
                               [&](const std::string& name) { return std::ranges::count(secret_names_, name) > 0; });
}

Permit ActionExecutor::fill(const Fill& fill) {
    Permit permit = click({});
    await_focus(permit);
    // Toolkits disagree on ctrl+a, and on whether a field of one line knows ctrl+end. This selects all in each.
    keys_on(permit, [&] {
        for (const char* chord : {"end", "ctrl+end", "shift+home", "ctrl+shift+home"}) strike(Chord::parse(chord));
    });
    // An Enter or a Tab that the script itself spells out is sent once the field is known to hold what comes before.
    const std::string text = fill.text.expand(variables_);
    size_t end = text.find_first_of("\n\t");
    if (end != std::string::npos && !is_one_line_field(*permit.match, stage_.tree(*permit.seen, *permit.window)))
        end = std::string::npos;
    const std::string kept = text.substr(0, end);
    if (kept.empty()) keys_on(permit, [&] { strike({.key = "backspace"}); });
    type_on(permit, to_utf32(kept));
    read_back(permit, kept, has_secret(fill.text));
    type_on(permit, to_utf32(text.substr(kept.size())));
    return permit;
}

Permit ActionExecutor::through_accessibility(const Action& action) {
    Widgets* widgets = stage_.desktop.widgets;
    // The call cannot be made while the screen is frozen, since the app may need to draw before it answers.
    Permit permit = guarded_([](const Permit&) {});
    const Widget& widget = *permit.match->widget;
    const auto* fill = std::get_if<Fill>(&action);
    const bool done = fill != nullptr ? widgets->set_text(widget, fill->text.expand(variables_), call_.deadline())
                                      : widgets->invoke(widget, call_.deadline());
    if (!done)
        throw StepFailed({Reason::outcome_unknown, {}, "the widget to carry out the action", "that it did not say so"});
    if (fill != nullptr) read_back(permit, fill->text.expand(variables_), has_secret(fill->text));
    return permit;
}

}  // namespace stillclick
