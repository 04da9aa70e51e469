#include "recorder/step_builder.hpp"

namespace stillclick {
namespace {

/// The window that keys are meant for: the one with the focus or, while another program has that, the topmost.
const Window* keyboard_window(const Observation& frame) {
    if (const Window* focused = frame.window(frame.scene.focus); focused != nullptr && focused->ours) {
        return &frame.home_of(*focused);
    }
    const auto windows = frame.app_windows();
    return windows.empty() ? nullptr : &frame.home_of(*windows.front());
}

}  // namespace

Template* typed_by(Action& action) {
    if (auto* type = std::get_if<Type>(&action)) return &type->text;
    auto* fill = std::get_if<Fill>(&action);
    return fill != nullptr ? &fill->text : nullptr;
}

bool StepBuilder::propose(const Episode& episode, const std::function<void()>& write) {
    namer_.now = episode.wall_time;
    bookmark_ = {drafts_.size(), open_, titles_, field_};
    write();
    publish(episode);
    return drafts_.size() > bookmark_.steps;
}

bool StepBuilder::propose_gesture(const Episode& episode, const std::optional<Template>& text) {
    return propose(episode, [&] {
        std::visit([&](const auto& what) { add(episode, what); }, episode.gesture->what);
        if (!text || drafts_.size() == bookmark_.steps) return;
        Action& action = drafts_.back().step.action;
        action = Fill{std::get<Click>(action).target, *text};
    });
}

bool StepBuilder::propose_keys(const Episode& episode, const Action& action) {
    const SharedObservation& frame = episode.timeline.frames().back();
    const Window* window = keyboard_window(*frame);
    return propose(episode, [&] {
        if (window != nullptr) begin_step(episode, action, frame, *window, {frame, frame->at});
    });
}

bool StepBuilder::propose_check(const Episode& episode) {
    return propose(episode, [&] { add_check(episode, std::get<Clicked>(episode.gesture->what).at); });
}

void StepBuilder::confirm(Instant ended) {
    open_->ended = ended;
    const Template* text = typed_by(drafts_.back().step.action);
    if (text == nullptr || !text->variables().empty()) return;
    open_->typed = text->expand({});
    if (account_) account_->note_typed(open_->typed);
}

void StepBuilder::withdraw(const Episode& episode) {
    drafts_.erase(drafts_.begin() + static_cast<ptrdiff_t>(bookmark_.steps), drafts_.end());
    open_ = bookmark_.open;
    titles_ = bookmark_.titles;
    field_ = bookmark_.field;
    script_.steps.clear();
    publish(episode);
}

void StepBuilder::note_check(const Episode& episode, const Check& check, const Window* window, const Rect& mark) {
    const SharedObservation& frame = episode.timeline.frames().back();
    propose(episode, [&] {
        if (window == nullptr) {
            if (account_) account_->look(drafts_.size(), episode, *frame, namer_);
            drafts_.push_back({{.action = Expect{{check}}}});
            open_.reset();
            return;
        }
        const Pattern& text = std::get<Pattern>(*std::get<Shows>(check).target.label);
        const Sight sight = episode.sight(*frame, window->id);
        const Name name = namer_.name(sight.view, mark, *sight.tree, text.exact() ? text.pieces().front() : "");
        Draft& draft = begin_step(episode, Expect{{check}}, frame, *window, {frame, frame->at});
        if (name.is_text() && text.matches(name.text)) keep(draft, {.names = {name}});
    });
}

std::string StepBuilder::conceal_typed(const std::string& text) {
    open_->typed.clear();
    return (*typed_by(drafts_.back().step.action) = secret_for(text)).variables().front();
}

std::optional<Account> StepBuilder::shown_account(const Episode& episode) {
    if (!account_) return {};
    account_->look(drafts_.size(), episode, *episode.timeline.frames().back(), namer_);
    const AccountFinder::Place* place = account_->best();
    if (place == nullptr || !place->steps.contains(drafts_.size())) return {};
    Account account{Template::literal(*options_.account)};
    std::visit([&](const auto& check) { account.place = check; }, place->check);
    return account;
}

}  // namespace stillclick
