#include <fmt/core.h>

#include "recorder/echo.hpp"
#include "recorder/hotkeys.hpp"
#include "recorder/proof.hpp"
#include "recorder/step_builder.hpp"

namespace stillclick {
namespace {

const Window* focused_window(const Observation& frame) {
    const Window* window = frame.window(frame.scene.focus);
    return window != nullptr && window->ours ? &frame.home_of(*window) : nullptr;
}

bool counts_repeats(const Episode& episode, const Observation& frame) {
    const Window* window = focused_window(frame);
    if (window == nullptr) return true;
    const SharedTree tree = episode.sight(frame, window->id).tree;
    return !tree->is_accessible() ? !tree->view().layout().marks.empty() && !tree->view().layout().carets.empty()
                                  : std::ranges::any_of(tree->widgets(), [](const Widget& each) {
                                        return each.focused && (each.role == Role::text || each.role == Role::item ||
                                                                each.container == Container::list);
                                    });
}

/// Capitals, digits and single underscores, as the environment likes them.
std::string as_variable(std::string_view text) {
    std::string name;
    for (const unsigned char letter : text) {
        if (letter < 0x80 && std::isalnum(letter) != 0) {
            name += static_cast<char>(std::toupper(letter));
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    if (name.ends_with('_')) name.pop_back();
    return name;
}

}  // namespace

Draft* StepBuilder::add_key_step(const Episode& episode, Action action, Instant began, Instant ended) {
    const SharedObservation& frame = episode.timeline.before(began);
    const Window* window = focused_window(*frame);
    if (window == nullptr) return nullptr;
    const Rect place = grown({episode.timeline.pointer_at(began), Size(1, 1)}, 8, 8);
    return &begin_step(episode, std::move(action), frame, *window, {frame, ended, place});
}

void StepBuilder::add_secret(const std::string& name, const std::string& value) {
    if (std::ranges::count(secrets_, name, &std::pair<std::string, std::string>::first) > 0) return;
    secrets_.emplace_back(name, value);
    namer_.secrets.push_back(value);
}

Template StepBuilder::secret_for(const std::string& value) {
    auto known = std::ranges::find(secrets_, value, &std::pair<std::string, std::string>::second);
    if (known == secrets_.end()) {
        const std::string caption = as_variable(field_.caption.substr(0, 24));
        std::string stem = as_variable(options_.stem + "_" + (caption.empty() ? "SECRET" : caption));
        if (std::isdigit(static_cast<unsigned char>(stem.front())) != 0) stem = fmt::format("_{}", stem);
        std::string name = stem;
        for (int count = 2; std::ranges::count(secrets_, name, &std::pair<std::string, std::string>::first) > 0;
             ++count) {
            name = fmt::format("{}_{}", stem, count);
        }
        add_secret(name, value);
        known = std::prev(secrets_.end());
    }
    return Template::parse("${" + known->first + "}");
}

/// The field that shows the echo, unless it is the one that was last clicked or typed in.
std::optional<Description> StepBuilder::field_at(const Episode& episode, const Observation& frame, WindowId window,
                                                 const Rect& echo) {
    if (!echo.empty() && field_.window == window && overlaps(field_.box, echo)) return {};
    const bool was_clicked = !drafts_.empty() && std::holds_alternative<Click>(drafts_.back().step.action);
    if (echo.empty() && was_clicked && field_.window == window) return {};
    field_ = {};
    const Sight sight = episode.sight(frame, window);
    if (echo.empty() || !sight.view->whole().contains(centre(echo))) return {};
    Subject subject = subject_at(*sight.tree, centre(echo), false);
    subject.point_matters = false;
    if (subject.role != Role::text) return {};
    Description description = describe_subject(sight, subject, centre(echo), namer_);
    if (description.names.empty() || description.target.role != Role::text) return {};
    field_ = {window, description.region, description.names.front().text};
    if (!shows_the_focus(sight, description.region)) return {};
    return description;
}

/// A pause for thought does not end a text, least of all a password.
bool StepBuilder::continues_typing(const Window& window, const std::string& text, bool secret) {
    auto* last = drafts_.empty() || drafts_.back().window != window.id ? nullptr
                                                                       : std::get_if<Type>(&drafts_.back().step.action);
    if (last == nullptr || last->text.variables().empty() == secret) return false;
    const std::vector<Draft::Line>& effects = drafts_.back().effects;
    if (secret) {
        const auto first_use = [&](const Draft& draft) { return draft.step.action == drafts_.back().step.action; };
        const bool is_own =
            std::ranges::count_if(drafts_, first_use) == 1 && last->text.variables()[0] == secrets_.back().first;
        if (!is_own || !effects.empty()) return false;
        const std::string whole = secrets_.back().second + text;
        secrets_.pop_back();
        last->text = secret_for(whole);
        return true;
    }
    const auto is_echo = [](const Draft::Line& line) {
        return line.sample || std::holds_alternative<WindowOpen>(line.check);
    };
    if (std::ranges::count_if(effects, [](const auto& line) { return line.sample.has_value(); }) > 1 ||
        !std::ranges::all_of(effects, is_echo)) {
        return false;
    }
    open_->typed += text;
    last->text = Template::literal(open_->typed);
    return true;
}

void StepBuilder::add_text(const Episode& episode, const Typed& typed, const std::optional<Chord>& paste) {
    const auto [began, ended] = std::pair(episode.gesture->began, episode.gesture->ended);
    const Observation& frame = *episode.timeline.before(began);
    const Window* window = focused_window(frame);
    if (window == nullptr) return;
    const Echo echo = judge_echo(episode, window->id, typed, episode.echo_until, reader_);
    const bool is_blank = typed.text.find_first_not_of(' ') == std::string::npos;
    if (!typed.keys.empty() && (echo.kind == Echo::Kind::commands || (is_blank && echo.place.empty()))) {
        if (is_held(typed.keys)) {
            add_key_step(episode, Press{typed.keys.front().key.chord, 1, rounded(ended - began)}, began, ended);
            return;
        }
        for (const auto& [at, key] : typed.keys) {
            close_step(episode, at);
            add_key_step(episode, Press{key.chord}, at, at);
        }
        return;
    }
    const bool secret = echo.kind == Echo::Kind::secret;
    const auto field = field_at(episode, frame, window->id, echo.place);
    const auto tell_of_secret = [&] {
        if (!secret || !options_.on_secret) return;
        const SharedObservation echoed = last_with(episode.timeline, window->id, episode.echo_until);
        options_.on_secret({secrets_.begin(), secrets_.end()}, window->id,
                           (echoed ? *echoed : frame).views.at(window->id), echo.place);
    };
    if (!paste && !field && continues_typing(*window, typed.text, secret)) {
        open_->ended = ended;
        tell_of_secret();
        return;
    }
    const auto into = field ? std::optional(field->target) : std::nullopt;
    const Template text = secret ? secret_for(typed.text) : Template::literal(typed.text);
    Draft* draft =
        add_key_step(episode, paste && !secret ? Action(Paste{text, into, *paste}) : Type{text, into}, began, ended);
    if (!secret) open_->typed = typed.text;
    tell_of_secret();
    if (!field) return;
    draft->step.region = field->region;
    note(*draft, field->target, *field);
}

/// A menu's Paste is greyed out while the clipboard is empty, and a middle click pastes whatever is selected. Neither
/// can be repeated with the same text, so the step becomes one that can.
bool StepBuilder::add_click_that_pasted(const Episode& episode, const Clicked& clicked) {
    const auto text = episode.clipboard.valid() ? episode.clipboard.get() : std::nullopt;
    const auto [began, ended] = std::pair(episode.gesture->began, episode.gesture->ended);
    const Window* window = focused_window(*episode.timeline.before(ended));
    if (!text || text->empty() || window == nullptr || focused_window(*episode.timeline.before(began)) == nullptr)
        return false;
    const Echo echo = judge_echo(episode, window->id, {.text = *text}, episode.echo_until, reader_);
    if (!echo.is_sure) return false;

    const bool is_middle = clicked.button == Button::middle;
    if (is_middle) {
        add_click(episode, {clicked.at}, began, ended);
    } else {
        // Other entries may show the clipboard's text too, but not in a field.
        const Observation& after = *episode.timeline.before(std::min(episode.echo_until, ended + 1s));
        const auto view = after.views.find(window->id);
        if (view == after.views.end()) return false;
        const auto is_its_caret = [&](const Rect& caret) {
            return cv::norm(gap(caret, echo.place)) <= 2 * echo.place.height;
        };
        if (!overlaps_any(fields_in(*view->second), echo.place) &&
            std::ranges::none_of(view->second->layout().carets, is_its_caret))
            return false;
        add_key_step(episode, Press{{.key = "escape"}}, began, began);
    }
    open_.reset();
    add_text(episode, {.text = *text}, is_middle ? std::nullopt : std::optional(Paste{}.chord));
    return true;
}

void StepBuilder::add(const Episode& episode, const Typed& typed) { add_text(episode, typed, {}); }

void StepBuilder::add(const Episode& episode, const Pressed& pressed) {
    if (pressed.chord == check_hotkey) return add_check(episode, episode.timeline.pointer_at(episode.gesture->began));
    const auto pasted = episode.clipboard.valid() ? episode.clipboard.get() : std::nullopt;
    if (pasted && !pasted->empty()) return add_text(episode, {.text = *pasted}, pressed.chord);
    const auto [began, ended] = std::pair(episode.gesture->began, episode.gesture->ended);
    // In a text or a list it is the number of repeats that counts, which no length of time gives exactly.
    const bool is_timed = pressed.held && !counts_repeats(episode, *episode.timeline.before(began));
    add_key_step(episode,
                 is_timed ? Press{pressed.chord, 1, rounded(ended - began)} : Press{pressed.chord, pressed.times},
                 began, ended);
}

void StepBuilder::add(const Episode& episode, const CloseRequested& close) {
    const Instant at = episode.gesture->began;
    const SharedObservation frame = last_with(episode.timeline, close.window, at);
    if (!frame || frame->modal_over(*frame->window(close.window)) != nullptr) return;
    const Window& window = *frame->window(close.window);
    begin_step(episode, Close{namer_.title(window.title)}, frame, window, {frame, frame->at}).step.window.reset();
}

}  // namespace stillclick
