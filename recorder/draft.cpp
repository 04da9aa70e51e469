#include "recorder/draft.hpp"

namespace stillclick {

void allow_for_live_areas(std::vector<Draft>& drafts, const Episode& episode) {
    const auto moves = [&](const Draft::Line& line) {
        return line.sample && episode.moves(line.window, line.sample->box);
    };
    // An area is known to move within a few steps. Longer ago, something else may have stood in its place.
    constexpr size_t most_steps_back = 8;
    for (size_t index = drafts.size() - std::min(drafts.size(), most_steps_back); index < drafts.size(); ++index) {
        Draft& draft = drafts[index];
        std::erase_if(draft.context, moves);
        std::erase_if(draft.effects, moves);
        if (auto live = episode.live_in(draft.window); !live.empty()) draft.notes.live = std::move(live);
    }
}

Script compose(Script header, const std::vector<Draft>& drafts, const AccountFinder::Place* account,
               PictureCollector& pictures) {
    Notes account_notes;
    if (account != nullptr) {
        std::visit([&](const auto& place) { header.account->place = place; }, account->check);
        for (const Name& name : account->names) account_notes.samples.push_back(pictures.add_pictures(name));
    } else {
        header.account.reset();
    }
    pictures.clear_notes();
    for (size_t index = 0; index < drafts.size(); ++index) {
        const Draft& draft = drafts[index];
        if (draft.was_ignored) continue;
        Step& step = header.steps.emplace_back(draft.step);
        Notes notes = draft.notes;
        const auto write = [&](const Draft::Line& line, std::vector<Check>& checks) {
            checks.push_back(line.check);
            if (line.sample) notes.samples.push_back(*line.sample);
        };
        for (const Draft::Line& line : draft.context) write(line, step.context);
        std::vector<Check> states;
        for (const Draft::Line& line : draft.effects) {
            // A dialog's message is checked where it matters, before the step that answers it.
            const auto* next = index + 1 < drafts.size() ? &drafts[index + 1].context : nullptr;
            const bool comes_next =
                line.sample && next != nullptr && std::ranges::count(*next, line.check, &Draft::Line::check) > 0;
            if (!comes_next || draft.effects.size() == 1 || line.window == draft.window)
                write(line, draft.may_be_late && line.sample ? states : step.then);
        }
        step.needs_account = account == nullptr || account->steps.contains(index);
        pictures.add_notes(step.screenshot, notes);
        if (step.needs_account) pictures.add_notes(step.screenshot, account_notes);
        if (states.empty()) continue;
        Step check{
            .action = Expect{std::move(states)}, .screenshot = step.screenshot, .needs_account = step.needs_account};
        header.steps.push_back(std::move(check));
    }
    return header;
}

}  // namespace stillclick
