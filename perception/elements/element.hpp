#pragma once

#include "platform/widgets.hpp"

namespace stillclick {

/// One thing in a window, as its toolkit tells of it or as its pixels show it.
struct Element : Widget {
    /// The toolkit told of it. Otherwise it has no name, and its role and state are what they look like.
    bool accessible = false;
    Rect label;            ///< the ink of its text or else of its icon; empty if it shows neither
    bool spelled = false;  ///< that ink has the proportions of text(), and is no icon
    bool covered = false;  ///< a dialog or another element lies over it
    std::vector<int> children;

    bool is_container() const { return container != Container::none; }
    /// What it should show in letters.
    const std::string& text() const { return role == Role::text || addressed ? value : name; }
};

}  // namespace stillclick
