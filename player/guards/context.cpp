#include "player/guards/context.hpp"

#include "perception/elements/message.hpp"

namespace stillclick {

std::optional<Failure> judge_context(const Plan& plan, const Window& window, Stage& stage, const Round& round,
                                     Approval& approval) {
    std::vector<Rect> lines;
    for (const Probe& probe : plan.context) {
        const CheckResult result = evaluate(probe, {{&window}}, stage, round);
        approval.rest_on(result.preconditions);
        if (!result.holds) {
            return Failure{Reason::context_changed, Guard::revision, describe(*probe.check), result.seen,
                           result.misses};
        }
        for (const Precondition& precondition : result.preconditions) lines.push_back(precondition.box);
    }
    const View& view = round.seen->view(window);
    const auto tree = [&]() -> auto& { return stage.tree(*round.seen, window); };
    const auto added =
        plan.screenshot ? added_line(*plan.screenshot, round.seen->views.at(window.id), lines, tree) : std::nullopt;
    if (!added) return {};
    const std::string line = round.effort == Effort::last ? '"' + stage.reader.guess(view.ink(*added)) + '"' : "a line";
    return Failure{Reason::context_changed,
                   Guard::revision,
                   "the recorded message",
                   line + " added to it",
                   {{line, *added + window.box.tl(), "it is new"}}};
}

}  // namespace stillclick
