#pragma once

#include <map>

#include "perception/elements/view.hpp"
#include "platform/scene.hpp"
#include "schema/journal.hpp"

namespace stillclick {

/// Pixels, windows and focus at one moment. It never changes.
struct Observation {
    /// Counts up each time they differ from the observation before, live areas aside.
    uint64_t revision = 0;
    Instant at;
    Scene scene;
    std::map<WindowId, SharedView> views;  ///< of the app's windows
    /// Each of those windows as it was just before the last few times that more of it was covered.
    std::map<WindowId, std::vector<SharedView>> uncovered_views;

    const View& view(const Window& window) const { return *views.at(window.id); }
    const Window* window(WindowId id) const;
    /// The app's windows, topmost first, without tooltips.
    std::vector<const Window*> app_windows() const;
    /// The window that a click at this point of the screen would reach.
    const Window* window_at(Point point) const;
    /// The windows that hide some of this box of the window, topmost first.
    std::vector<const Window*> covers(const Window& covered, const Rect& box) const;
    /// Whether another window comes so close to the mark that it may hide a part of its phrase.
    bool may_be_cut(const Window& window, const Rect& mark) const {
        return !covers(window, grown(mark, mark.height, 1)).empty();
    }
    /// Whether a menu or a drop-down list of the app is open.
    bool has_popup() const;
    /// The modal dialog that keeps input from the window, if there is one.
    const Window* modal_over(const Window& window) const;
    /// The window itself or, for a pop-up, the titled window that it belongs to.
    const Window& home_of(const Window& popup) const;
    Screenshot screenshot() const;
};

using SharedObservation = std::shared_ptr<const Observation>;

inline bool is_titled(const Window& window) {
    return window.kind != WindowKind::popup && window.kind != WindowKind::tooltip;
}

/// How a message names a window: `the dialog "Confirm export"`.
std::string describe(const Window& window);

}  // namespace stillclick
