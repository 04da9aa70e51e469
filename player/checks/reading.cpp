#include "player/checks/reading.hpp"

#include "base/text.hpp"
#include "perception/guards/checks.hpp"
#include "perception/locator/find.hpp"
#include "perception/locator/naming.hpp"
#include "player/guards/window_guard.hpp"

namespace stillclick {
namespace {

constexpr Duration rest_before_reading = 150ms;

/// The marks that spell the thing's text. A field's label is its caption, so there they are those within it.
std::vector<Rect> marks_of(const Match& match, const Query& query, const View& view) {
    if (query.target.role != Role::text && !match.label.empty()) return {match.label};
    return view.marks_in(match.box);
}

std::optional<std::string> text_beyond_doubt(const Match& match, const Query& query, const Window& window, Stage& stage,
                                             const Observation& seen) {
    const SharedView& view = seen.views.at(window.id);
    const bool is_field = query.target.role == Role::text;
    const std::string claimed = is_field && match.widget ? normalised(match.widget->value) : "";
    std::string text;
    for (const Rect& mark : marks_of(match, query, *view)) {
        if (seen.may_be_cut(window, mark)) return {};
        // Text that fills its field may go on beyond it.
        if (is_field && !match.widget && mark.br().x + mark.height > match.box.br().x) return {};
        const Name name = Namer{stage.reader}.name(view, mark, stage.tree(seen, window), claimed);
        if (!name.is_text()) return {};
        // A text of several marks is named by each of them.
        if (!text.empty() && name.look.box != mark && text.ends_with(name.text)) continue;
        text += (text.empty() ? "" : " ") + name.text;
    }
    if (!seen.covers(window, match.box).empty() || (is_field && match.widget && text != claimed)) return {};
    return text;
}

std::optional<std::string> wanted_part(const std::string& text, const Query& query) {
    if (query.target.role == Role::text || !query.label || !query.label->text) return text;
    const Pattern& pattern = *query.label->text;
    if (!pattern.matches(text)) return {};
    const auto& pieces = pattern.pieces();
    if (pieces.size() != 2) return text;
    return text.substr(pieces[0].size(), text.size() - std::min(text.size(), pieces[0].size() + pieces[1].size()));
}

}  // namespace

std::variant<std::string, NotYet> read_target(const Plan& plan, Stage& stage, const Round& round) {
    const Query& query = *plan.target;
    const auto objection = [&](Reason reason, std::string seen, std::optional<Instant> retry_at = {}) {
        return NotYet{{reason, {}, describe(query.target), std::move(seen)}, retry_at};
    };
    std::vector<std::pair<const Window*, Match>> found;
    size_t doubtful = 0;
    for (const Window* window : WindowGuard::candidates(plan, *round.seen)) {
        const Finding finding = find(query, round.seen->view(*window), pointer_to(stage.recognizers(round, *window)));
        for (const Match& match : finding.matches) found.emplace_back(window, match);
        doubtful += finding.doubtful.size();
    }
    if (found.size() + doubtful > 1) return objection(Reason::target_ambiguous, "several that fit");
    if (found.size() + doubtful == 0) return objection(Reason::target_missing, "no such thing");

    std::optional<std::string> text;
    if (!found.empty()) {
        const auto& [window, match] = found.front();
        const Instant at_rest = stage.observer.last_change(window->id, match.box) + rest_before_reading;
        if (stage.now() < at_rest) return objection(Reason::target_changed, "it still changing", at_rest);
        text = text_beyond_doubt(match, query, *window, stage, *round.seen);
    }
    if (text) text = wanted_part(*text, query);
    if (!text) return objection(Reason::target_changed, "text that cannot be read whole and for sure");
    return *text;
}

}  // namespace stillclick
