#pragma once

#include "perception/elements/observation.hpp"
#include "perception/locator/naming.hpp"

namespace stillclick {

/// Something that can be checked, and the mark that it is about, if any.
struct Effect {
    Check check;
    WindowId window = 0;
    std::optional<Name> name;
};

struct EffectHints {
    std::function<SharedTree(const Observation&, const Window&)> tree;
    /// Turns away marks that the input did not bring about, such as a clock's or a tooltip's.
    std::function<bool(const Window&, const Rect&)> counts;
    /// Turns away texts that only tell where the caret or the selection is.
    std::function<bool(const Name&)> is_indicator;
    std::string typed;
    bool scrolled = false;  ///< which rows come into sight depends on the look, and is no effect
    bool selected = false;  ///< it moved the caret or the selection, and what goes with that has not been removed
    /// Each window as it last was with no dialog in it. A toolkit does not tell of what lies behind one.
    std::map<WindowId, SharedTree> without_dialog;
};

/// What an input did: the windows that opened or closed, and a few of the texts that appeared. Where nothing did,
/// text that went away.
std::vector<Effect> effects_between(const Observation& before, const Observation& after, const Namer& namer,
                                    const EffectHints& hints);

}  // namespace stillclick
