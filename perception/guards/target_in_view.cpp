#include "perception/guards/target_in_view.hpp"

#include "perception/locator/backdrop.hpp"

namespace stillclick {

Finding find_cheaply(const Query& query, const View& view, const Recognizers* recognizers) {
    if (recognizers != nullptr && !query.recorded) return find(query, view, recognizers);
    const Finding finding = find(query, view, nullptr);
    return recognizers != nullptr && finding.matches.size() != 1 ? find(query, view, recognizers) : finding;
}

std::optional<Objection> judge_state(const Query& query, Match& match, const View& view, bool hovered,
                                     const Recognizers* recognizers) {
    auto objection = object_to_state(query, match, view, hovered);
    if (match.widget || recognizers == nullptr || (!objection && !has_other_fill(query, match, view))) return objection;
    const Element* widget = recognizers->tree().control_of(match.label.empty() ? match.box : match.label);
    if (widget == nullptr || widget->role == Role::area) return objection;
    match.widget = *widget;
    return object_to_state(query, match, view, hovered);
}

std::optional<Reachable> reachable(const Query& query, const View& view, const Recognizers& recognizers,
                                   std::optional<Point> pointer) {
    const Finding finding = find_cheaply(query, view, &recognizers);
    if (finding.matches.size() != 1 || !finding.doubtful.empty()) return {};
    Match match = finding.matches.front();
    const auto objection = judge_state(query, match, view, pointer && is_hovered(match, *pointer), &recognizers);
    if ((objection && !(pointer && objection->may_be_hover)) ||
        is_behind_backdrop(query, match, view, recognizers.tree))
        return {};
    const auto aim = aim_at(query, match, view);
    return aim ? std::optional(Reachable{match, *aim}) : std::nullopt;
}

}  // namespace stillclick
