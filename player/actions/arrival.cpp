#include "player/actions/arrival.hpp"

#include "perception/elements/match.hpp"

namespace stillclick {

bool shows_typing(const Observation& before, const Observation& now, WindowId window) {
    if (!before.views.contains(window) || !now.views.contains(window)) return false;
    const View& was = *before.views.at(window);
    const View& view = *now.views.at(window);
    return std::ranges::any_of(view.layout().marks, [&](const Mark& mark) {
        if (equal_in(was, view, mark.box)) return false;
        Rect earlier;
        for (const Mark& old : was.layout().marks) {
            if (!overlaps(old.box, mark.box)) continue;
            if (same_ink(was.ink(old.box), view.ink(mark.box))) return false;
            earlier |= old.box;
        }
        // A caret that blinks at the end of the text may be taken for a part of it.
        constexpr int caret_width = 3;
        if (mark.box.width > earlier.width + caret_width) return true;
        const bool is_new =
            std::abs(mark.box.width - earlier.width) > caret_width || was.layout().carets != view.layout().carets;
        return is_new && overlaps_any(view.layout().carets, grown(mark.box, mark.box.height, 0));
    });
}

}  // namespace stillclick
