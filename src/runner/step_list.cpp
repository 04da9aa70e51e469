#include "runner/step_list.hpp"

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
    steps_[open_.back()] = step;
    open_.pop_back();
    if (step.status == Status::failed && !after.panes.empty()) at_failure_ = after;
}

Image StepList::failure_picture() const {
    const auto area_of = [](const Screenshot::Pane& pane) { return bounds(pane.pixels) + pane.box.tl(); };
    Rect whole;
    for (const auto& pane : at_failure_.panes) whole |= area_of(pane);
    Image picture(whole.size(), CV_8UC4, cv::Scalar(128, 128, 128, 255));
    for (const auto& pane : std::views::reverse(at_failure_.panes)) {
        if (!pane.pixels.empty()) pane.pixels.copyTo(picture(area_of(pane) - whole.tl()));
    }
    return picture;
}

}  // namespace stillclick
