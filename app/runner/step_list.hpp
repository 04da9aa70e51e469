#pragma once

#include "schema/journal.hpp"

namespace stillclick {

/// That area of the screen as one picture, grey where the app has no window.
Image flattened(const Screenshot& screenshot, const Rect& area);

/// Follows the steps, so that a run which ends in an error still says which inputs were sent. One step may begin
/// within another, as when a pop-up is dismissed.
class StepList : public Journal {
public:
    explicit StepList(std::vector<StepResult>& steps) : steps_(steps) {}

    void step_began(const StepResult& step) override;
    void about_to_act(const StepResult& step, const Screenshot& before) override;
    void step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) override;

    /// The app's windows when a step last failed. Empty if none did, or there were no windows.
    Image failure_picture() const;

private:
    std::vector<StepResult>& steps_;
    std::vector<size_t> open_;
    Screenshot at_failure_;
};

}  // namespace stillclick
