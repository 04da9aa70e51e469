#pragma once

#include "perception/locator/query.hpp"

#include "perception/elements/observation.hpp"

namespace stillclick {

/// Searches for a target that is out of sight: in each area that scrolls, down to its end, up to its start and back. It
/// turns the wheel only where that changes nothing but the view: beside the controls of an area that the toolkit says
/// scrolls, or over the plain text of evenly spaced rows.
class Scroller {
public:
    struct Turn {
        Point over;  ///< in the window
        int notches;
    };

    /// Call it with the view at rest after the turn before. Nothing if there is no such list, or no more of it.
    std::optional<Turn> next(const Query& query, const Window& window, const ElementTree& tree, const SharedView& view);
    /// Whether the turn before the last call moved the list.
    bool has_moved() const { return has_moved_; }

private:
    void take_result(const View& view);

    struct Area {
        Rect box;
        Point over;
    };
    static std::vector<Area> areas_for(const Query& query, const ElementTree& tree);

    SharedView before_;
    WindowId window_ = 0;
    std::vector<Area> areas_;  ///< those still to be searched; the one in hand is last
    Rect column_;
    int direction_ = 1;
    int stride_ = 1;
    int turns_ = 0;
    int travelled_ = 0;  ///< the notches that have moved the area in hand, downwards
    bool has_moved_ = false;
};

}  // namespace stillclick
