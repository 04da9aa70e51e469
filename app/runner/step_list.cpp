#include "app/runner/step_list.hpp"

#include <ranges>

namespace stillclick {

void StepList::step_began(const StepResult& step) {
    open_.push_back(steps_.size());
    steps_.push_back(step);
}

void StepList::about_to_act(const StepResult& step, const Screenshot& /*before*/) {
    StepResult& listed = steps_[open_.back()] = step;
    listed.sent = true;
}

void StepList::step_ended(const StepResult& step, const Screenshot& /*before*/, const Screenshot& after) {
    StepResult& listed = steps_[open_.back()] = step;
    // A long run would hold all this twice, and the store has it.
    if (step.status == Status::passed) {
        listed.guards = std::vector<GuardResult>();
        listed.log = std::vector<LogLine>();
    }
    open_.pop_back();
    if (step.status == Status::failed && !after.panes.empty()) at_failure_ = after;
}

Image flattened(const Screenshot& screenshot, const Rect& area) {
    Image picture(area.size(), CV_8UC4, cv::Scalar(128, 128, 128, 255));
    for (const auto& pane : std::views::reverse(screenshot.panes)) {
        const Rect part = (bounds(pane.pixels) + pane.box.tl()) & area;
        if (!part.empty()) pane.pixels(part - pane.box.tl()).copyTo(picture(part - area.tl()));
    }
    return picture;
}

Image StepList::failure_picture() const {
    Rect whole;
    for (const auto& pane : at_failure_.panes) whole |= bounds(pane.pixels) + pane.box.tl();
    return flattened(at_failure_, whole);
}

}  // namespace stillclick
