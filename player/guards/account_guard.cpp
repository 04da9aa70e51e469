#include "player/guards/account_guard.hpp"

#include "perception/guards/checks.hpp"
#include "perception/locator/account.hpp"
#include "perception/locator/find.hpp"

namespace stillclick {
namespace {

/// How long other text must stand in the account's place before it is taken for another account, and not a repaint.
constexpr Duration sure_after = 400ms;

}  // namespace

AccountGuard::AccountGuard(const Account& account, const Variables& variables, const Planner& planner,
                           const Notes& notes)
    : name_(variables.at("account")) {
    if (!account.place) return;
    if (const auto* window = std::get_if<WindowOpen>(&*account.place)) {
        title_ = window->title.bound(variables);
    } else if (const auto* command = std::get_if<CommandSucceeds>(&*account.place)) {
        command_.emplace(CommandSucceeds{command->command, command->prints.value_or(Pattern::literal(name_))},
                         variables);
    } else {
        text_ = planner.placed_by_sample(std::get<Shows>(*account.place).target, notes);
    }
}

std::optional<std::vector<Precondition>> AccountGuard::read_titles(const Observation& seen) const {
    if (text_) return {};
    for (const Window* window : seen.app_windows()) {
        // A title without wildcards says by itself where the name ends.
        const bool whole = (title_ && title_->exact()) || has_name(window->title, name_);
        if (whole && (!title_ || title_->matches(window->title))) {
            return std::vector<Precondition>{{.window = window->id, .how = "title"}};
        }
    }
    return {};
}

std::optional<std::vector<Precondition>> AccountGuard::read_window(Stage& stage, const Round& round,
                                                                   const Window& window) const {
    const SharedView& view = round.seen->views.at(window.id);
    const auto recognizers = stage.recognizers(round, window);
    if (!text_) {
        const auto found = recognizers ? find_name(*view, name_, *recognizers) : std::vector<Sighting>{};
        if (found.empty()) return {};
        return std::vector<Precondition>{{window.id, view, found[0].box, Pattern::literal(name_), found[0].how}};
    }
    Finding finding = find(*text_, *view, nullptr);
    if (finding.matches.empty() && recognizers) finding = find(*text_, *view, &*recognizers);
    for (const Match& match : finding.matches) {
        // A wildcard beside the name would let a longer one through.
        const bool is_loose = text_->label && text_->label->text && !text_->label->text->exact();
        const bool was_read = match.how == "OCR" || match.how == "accessibility";
        if (is_loose && was_read && !has_name(stage.reader.guess(view->ink(match.label), name_), name_)) continue;
        if (!match.label.empty()) return preconditions_of(match, *text_, *round.seen, window);
    }
    return {};
}

bool AccountGuard::is_unchanged(const Observation& seen) const {
    return !reading_.empty() && std::ranges::all_of(reading_, [&](const Precondition& precondition) {
        const auto view = seen.views.find(precondition.window);
        return precondition.view && view != seen.views.end() &&
               equal_in(*precondition.view, *view->second, footprint(precondition.box, *precondition.view));
    });
}

/// The window that keeps the last reading from being repeated, another program's before the app's own.
const Window* AccountGuard::hidden_by(const Observation& seen) const {
    const Window* found = nullptr;
    for (const Precondition& precondition : reading_) {
        const Window* window = seen.window(precondition.window);
        if (window == nullptr || !precondition.view) continue;
        for (const Window* cover : seen.covers(*window, grown(precondition.box, 2, 1))) {
            if (found == nullptr || !cover->ours) found = cover;
        }
    }
    return found;
}

std::string AccountGuard::instead(Stage& stage, const Round& round) const {
    const auto windows = round.seen->app_windows();
    if (windows.empty()) return "no window";
    if (title_) return describe(*windows.back());
    Query query = text_.value_or(Query{.label = Wanted{Pattern::literal(name_)}});
    for (const Window* window : windows) {
        const auto misses = nearest_misses(query, round.seen->view(*window), *stage.recognizers(round, *window));
        if (!misses.empty()) return misses.front().what;
    }
    return "no such name in the app's titles or text";
}

NotYet AccountGuard::object(Stage& stage, const Round& round) const {
    NotYet objection{{Reason::account_mismatch, Guard::account, name_, "it is not shown"}};
    if (const Window* cover = hidden_by(*round.seen)) {
        objection.failure.reason = Reason::target_covered;
        objection.failure.seen = describe(*cover) + " over it";
        return objection;
    }
    const Window* window = reading_.empty() ? nullptr : round.seen->window(reading_[0].window);
    if (window != nullptr && round.effort != Effort::shapes && reading_[0].view) {
        const auto& marks = round.seen->view(*window).layout().marks;
        const Instant sure_at = stage.observer.last_change(window->id, reading_[0].box) + sure_after;
        if (std::ranges::any_of(marks, [&](const Mark& mark) { return overlaps(mark.box, reading_[0].box); })) {
            objection.hopeless = stage.now() >= sure_at;
            objection.retry_at = sure_at;
        }
    }
    if (objection.hopeless || round.effort == Effort::last) objection.failure.seen = instead(stage, round);
    return objection;
}

std::optional<NotYet> AccountGuard::ask_command(Stage& stage, const Round& round, Call& call) {
    if (const std::pair moment(call.started(), round.seen->revision); moment != answered_) {
        const Fact::Finding finding = command_->find(stage.outside);
        if (finding.holds != true) {
            return NotYet{{Reason::account_mismatch, Guard::account, name_, finding.seen},
                          stage.now() + Fact::interval};
        }
        answered_ = moment;
    }
    call.decide({Guard::account, true, name_, name_, "command"});
    return {};
}

std::optional<NotYet> AccountGuard::check(Stage& stage, const Round& round, Call& call,
                                          std::vector<Precondition>& preconditions) {
    if (command_) return ask_command(stage, round, call);
    const Observation& seen = *round.seen;
    std::string how = "pixels";
    if (!is_unchanged(seen)) {
        if (const Window* cover = hidden_by(seen); cover != nullptr && cover->ours) {
            call.decide({Guard::account, true, name_, "hidden by " + describe(*cover), "the last reading"});
            return {};
        }
        auto reading = read_titles(seen);
        for (const Window* window : seen.app_windows()) {
            // A menu may list accounts to switch to.
            if (!reading && !title_ && is_titled(*window)) reading = read_window(stage, round, *window);
        }
        if (!reading) return object(stage, round);
        reading_ = std::move(*reading);
        how = reading_[0].how;
    }
    for (Precondition precondition : reading_) {
        precondition.view = seen.views.at(precondition.window);
        preconditions.push_back(std::move(precondition));
    }
    call.decide({Guard::account, true, name_, name_, how});
    return {};
}

}  // namespace stillclick
