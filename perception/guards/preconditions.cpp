#include "perception/guards/preconditions.hpp"

#include <fmt/core.h>

#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

bool has_changed(const Precondition& precondition, const Approval& approval, const Observation& now) {
    const Window* was = approval.seen->window(precondition.window);
    const Window* window = now.window(precondition.window);
    if (window == nullptr || window->title != was->title || window->box.size() != was->box.size()) return true;
    if (precondition.box.empty()) return false;
    const View& view = now.view(*window);
    const Rect box = footprint(precondition.box, view);
    if (equal_in(*precondition.view, view, box)) return false;

    std::vector<Rect> masks;
    if (!precondition.label && window->id == approval.window->id) {
        for (const Rect& area : approval.live) masks.push_back(area - box.tl());
    }
    const auto changes = differences(precondition.view->pixels()(box), view.pixels()(box), masks);
    const auto is_caret = [&](const Rect& change) {
        return overlaps_any(view.layout().carets, change + box.tl()) ||
               overlaps_any(precondition.view->layout().carets, change + box.tl());
    };
    return changes.size() > 1 || (changes.size() == 1 && !(caret_sized(changes[0]) && is_caret(changes[0])));
}

std::optional<std::string> what_changed(const Approval& approval, const Observation& now) {
    const Window* window = now.window(approval.window->id);
    if (window == nullptr) return "the window has closed";
    if (window->title != approval.window->title) return "the window has another title";
    if (approval.point && window->box != approval.window->box) return "the window has moved";
    if (approval.point && now.window_at(*approval.point) != window) return "another window has come over the target";
    if (!approval.point && now.scene.focus != approval.seen->scene.focus) return "the focus has moved";
    for (const Window* other : now.app_windows()) {
        const bool is_new = approval.seen->window(other->id) == nullptr;
        if (is_new && is_titled(*other)) return describe(*other) + " has opened";
    }
    for (const Precondition& precondition : approval.preconditions) {
        if (has_changed(precondition, approval, now)) {
            return precondition.label ? describe(*precondition.label) + " has changed" : "the target has changed";
        }
    }
    return {};
}

}  // namespace

std::optional<Failure> outdated(const Approval& approval, const Observation& now) {
    const auto change = what_changed(approval, now);
    if (!change) return {};
    return Failure{Reason::stale_revision, Guard::revision, fmt::format("revision {}", approval.seen->revision),
                   fmt::format("revision {}, in which {}", now.revision, *change)};
}

}  // namespace stillclick
