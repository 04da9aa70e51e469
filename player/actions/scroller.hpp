#pragma once

#include "perception/locator/query.hpp"

namespace stillclick {

/// Searches a list for a recorded row that is out of sight: down to its end, then up to its start. It turns the wheel
/// only over the plain text of evenly spaced rows, where that changes nothing but the view.
class Scroller {
public:
    struct Turn {
        Point over;  ///< in the window
        int notches;
    };

    /// Call it with the view at rest after the turn before. Nothing if there is no such list, or no more of it.
    std::optional<Turn> next(const Recorded& recorded, const SharedView& view);
    /// Whether the turn before the last call moved the list.
    bool has_moved() const { return has_moved_; }

private:
    void take_result(const View& view);

    SharedView before_;
    Rect column_;
    std::optional<Turn> last_;
    int direction_ = 1;
    int stride_ = 1;
    int turns_ = 0;
    bool has_moved_ = false;
};

}  // namespace stillclick
