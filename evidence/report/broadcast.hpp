#pragma once

#include <utility>
#include <vector>

#include "schema/journal.hpp"

namespace stillclick {

/// Tells several journals, in order. They must outlive it.
class Broadcast : public Journal {
public:
    explicit Broadcast(std::vector<Journal*> journals) : journals_(std::move(journals)) {}

    void step_began(const StepResult& step) override {
        for (Journal* journal : journals_) journal->step_began(step);
    }
    void about_to_act(const StepResult& step, const Screenshot& before) override {
        for (Journal* journal : journals_) journal->about_to_act(step, before);
    }
    void step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) override {
        for (Journal* journal : journals_) journal->step_ended(step, before, after);
    }

private:
    std::vector<Journal*> journals_;
};

}  // namespace stillclick
