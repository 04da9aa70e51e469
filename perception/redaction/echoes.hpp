#pragma once

#include <map>
#include <optional>
#include <vector>
#include "perception/elements/view.hpp"
#include "platform/scene.hpp"

namespace stillclick {

/// Finds where the app shows secrets that were typed into it, by their places and their glyphs. It reads nothing.
class Echoes {
public:
    /// A secret is about to be typed into this window, and into that field if one is known.
    void watch(WindowId window, const SharedView& before, const std::optional<Rect>& field);
    /// Remembers the glyphs that typing a secret brought to this box.
    void learn(const View& before, const View& after, const Rect& box);
    bool is_empty() const { return echoes_.empty(); }

    /// It learns from the views that follow a watch(), so those of one window must come in their order.
    std::vector<Rect> places(WindowId window, const SharedView& view);

private:
    struct Search {
        SharedView view;
        std::vector<Rect> found;
    };

    struct Echo {
        WindowId window = 0;
        SharedView before;  ///< null if only its glyphs are known
        std::vector<Rect> fields;
        bool field_is_known = false;
        std::vector<Ink> inks;  ///< by which it is found again after it has moved
        bool was_masked = false;
        int looks = 0;  ///< at views that differ from `before`
        SharedView last_looked_at;
        std::map<WindowId, Search> searches;  ///< the latest for `inks` in each window
    };

    static void follow(Echo& echo, const SharedView& view);
    static std::vector<Rect> showing(Echo& echo, const View& view);
    static std::vector<Rect> repeating(Echo& echo, WindowId window, const SharedView& view);

    std::vector<Echo> echoes_;
};

/// The marks in the box that are not as they were.
std::vector<Rect> changed_marks(const View& before, const View& after, const Rect& box);

}  // namespace stillclick
