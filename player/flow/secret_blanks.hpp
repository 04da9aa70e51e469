#pragma once

#include "player/guards/guards.hpp"

namespace stillclick {

/// Takes the echo of secrets out of pictures that are to be kept. The player itself sees the screen as it is.
class SecretBlanks {
public:
    /// A secret is about to be typed on this permit.
    void watch(const Permit& permit);

    /// Each gives what it was given where there is nothing to blank.
    SharedView applied(WindowId window, const SharedView& view);
    SharedObservation applied(const SharedObservation& seen);
    Permit applied(Permit permit);
    /// Without the preconditions that are blanked.
    std::vector<Precondition> applied(const std::vector<Precondition>& preconditions);

private:
    struct Search {
        SharedView view;
        std::vector<Rect> found;
    };

    struct Echo {
        WindowId window;
        SharedView before;
        std::vector<Rect> fields;
        bool field_is_known = false;
        std::vector<Ink> inks;  ///< by which it is found again after it has moved
        bool was_masked = false;
        int looks = 0;  ///< at views that differ from `before`
        SharedView last_looked_at;
        std::map<WindowId, Search> searches;  ///< the latest for `inks` in each window
    };

    static void learn(Echo& echo, const SharedView& view);
    static std::vector<Rect> showing(Echo& echo, const View& view);
    static std::vector<Rect> repeating(Echo& echo, WindowId window, const SharedView& view);

    std::vector<Echo> echoes_;
};

}  // namespace stillclick
