#pragma once

#include "perception/elements/observation.hpp"
#include "player/flow/plan.hpp"

namespace stillclick {

/// Knows which windows a step may act in, and which of the app's other windows stand in its way.
class WindowGuard {
public:
    /// From now on the windows that the step names are expected ones.
    void learn(const Plan& plan);
    void learn(const Pattern& title) { titles_.try_emplace(title.source(), title); }
    bool is_expected(const Window& window) const;

    /// The app's windows that have the step's title, or the pop-ups of those; topmost first.
    static std::vector<const Window*> candidates(const Plan& plan, const Observation& seen);

    /// A modal dialog, or an unexpected window of the app, that has come in front of this one.
    const Window* blocker(const Plan& plan, const Observation& seen, const Window& window) const;

private:
    std::map<std::string, Pattern> titles_;
};

}  // namespace stillclick
