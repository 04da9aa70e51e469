#include "perception/locator/novelty.hpp"

namespace stillclick {

bool is_new(const Ink& ink, const View& now, const Observation& before, WindowId window) {
    const Window* was = before.window(window);
    if (was == nullptr || !was->ours) return true;
    const View& then = before.view(*was);
    if (&then == &now) return false;
    const std::vector<Rect> visible = then.marks_like(ink);
    size_t count = visible.size();
    if (before.uncovered_views.contains(window) && !before.covers(*was, then.whole()).empty()) {
        const auto is_hidden = [&](const Rect& mark) {
            return !overlaps_any(visible, mark) && before.may_be_cut(*was, mark);
        };
        for (const SharedView& uncovered : before.uncovered_views.at(window)) {
            count =
                std::max<size_t>(count, visible.size() + std::ranges::count_if(uncovered->marks_like(ink), is_hidden));
        }
    }
    // Ink that spans two marks is like none of them, and is shown once.
    return count == 0 || now.marks_like(ink).size() > count;
}

std::vector<Rect> new_marks(const View& now, const Observation& before, WindowId window) {
    const auto then = before.views.find(window);
    std::vector<Rect> found;
    if (then != before.views.end() && then->second.get() == &now) return found;
    for (const Mark& mark : now.layout().marks) {
        // The margin shows where a phrase has lost its end.
        const Rect around = grown(mark.box, mark.box.height, 0) & now.whole();
        if (then != before.views.end() && equal_in(*then->second, now, around)) continue;
        const Ink ink = now.ink(mark.box);
        if (then != before.views.end() && overlaps_any(then->second->marks_like(ink), mark.box)) continue;
        if (is_new(ink, now, before, window)) found.push_back(mark.box);
    }
    return found;
}

}  // namespace stillclick
