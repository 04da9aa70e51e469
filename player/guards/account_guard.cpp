#include "player/guards/account_guard.hpp"

#include <fmt/core.h>
#include "perception/guards/checks.hpp"
#include "perception/locator/account.hpp"
#include "perception/locator/find.hpp"
#include "perception/vision/compare.hpp"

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

std::optional<std::vector<Precondition>> AccountGuard::read_titles(const std::vector<const Window*>& windows) const {
    if (text_) return {};
    for (const Window* window : windows) {
        // A title without wildcards says by itself where the name ends.
        const bool whole = (title_ && title_->exact()) || has_name(window->title, name_);
        if (title_ ? whole && title_->matches(window->title) : is_account_in(window->title, name_, true)) {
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
        const auto found = recognizers ? find_name(*view, name_, *recognizers) : std::vector<Mention>{};
        const auto plain = std::ranges::find_if(found, &Mention::is_plain);
        if (plain == found.end()) return {};
        return std::vector<Precondition>{
            {window.id, view, plain->sighting.box, Pattern::literal(name_), plain->sighting.how}};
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
        if (!precondition.view || view == seen.views.end()) return false;
        const View& was = *precondition.view;
        const Rect place = footprint(precondition.box, was);
        // A dialog within the window dims it, and hides it from the accessibility tree.
        const auto is_only_dimmed = [&] {
            const View& now = *view->second;
            return was.whole() == now.whole() && same_strokes(was.pixels(), now.pixels(), place) &&
                   same_ink(was.ink(precondition.box), now.ink(precondition.box));
        };
        return equal_in(was, *view->second, place) || is_only_dimmed();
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

/// The line to add if a text that holds the name is the account after all.
std::optional<std::string> AccountGuard::advice(Stage& stage, const Round& round) const {
    const auto with_line = [&](const std::string& text, std::string_view before, std::string_view after) {
        return fmt::format("only \"{}\", which need not be the signed-in account; if it is, add: account_in: {}'{}'{}",
                           text, before, Pattern::generalised(text, {{name_, "${account}"}, {"'", "''"}}).source(),
                           after);
    };
    for (const Window* window : round.seen->app_windows()) {
        const auto found = find_name(round.seen->view(*window), name_, *stage.recognizers(round, *window));
        if (!found.empty()) return with_line(found[0].text, "", "");
        if (has_name(window->title, name_)) return with_line(window->title, "{window: ", "}");
    }
    return {};
}

std::string AccountGuard::instead(Stage& stage, const Round& round) const {
    const auto windows = round.seen->app_windows();
    if (windows.empty()) return "no window";
    if (title_) return describe(*windows.back());
    if (const auto line = text_ ? std::nullopt : advice(stage, round)) return *line;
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

std::optional<NotYet> AccountGuard::check_window(Stage& stage, const Round& round, const Window& window,
                                                 std::vector<Precondition>& preconditions) {
    const Window* main = &round.seen->home_of(window);
    for (size_t depth = 0; depth < round.seen->scene.windows.size() && round.seen->window(main->owner) != nullptr;
         ++depth)
        main = round.seen->window(main->owner);
    if (title_ || text_ || command_ || reading_.empty() || reading_[0].window == main->id ||
        reading_[0].window == round.seen->home_of(window).id || main->kind != WindowKind::main || !main->ours)
        return {};
    auto reading = read_titles({main});
    if (!reading) reading = read_window(stage, round, *main);
    if (!reading)
        return NotYet{{Reason::account_mismatch, Guard::account, name_,
                       "it in another window than " + describe(*main) + "; if that counts, give `account_in`"}};
    reading_ = std::move(*reading);
    preconditions.insert(preconditions.end(), reading_.begin(), reading_.end());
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
        auto reading = read_titles(seen.app_windows());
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
