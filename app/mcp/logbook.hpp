#pragma once

#include "app/runner/library.hpp"
#include "perception/redaction/redactor.hpp"

namespace stillclick {

/// One run in the store, without secrets.
class Logbook : public Journal {
public:
    Logbook(Library& library, const Version& version, Redactor& redactor);

    void step_began(const StepResult& step) override;
    void about_to_act(const StepResult& step, const Screenshot& before) override;
    void step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) override;

    /// Keeps back the text that the next step types, and that step's end, until release(): only the echo tells whether
    /// the text is a secret, and how a secret looks.
    void hold() { holding_ = true; }
    void release(const std::optional<Screenshot>& after);

    /// The step that is held, if it has ended.
    StepResult* held() { return held_ ? &held_->step : nullptr; }
    /// The steps that have ended, without secrets.
    const std::vector<StepResult>& steps() const { return steps_; }
    /// Gives the run's number.
    int64_t end(RunResult result);

private:
    StepResult cleaned(StepResult step) const;

    struct Ended {
        StepResult step;
        Screenshot before;
        Screenshot after;
    };

    Library& library_;
    Redactor& redactor_;
    std::unique_ptr<RunJournal> journal_;
    bool holding_ = false;
    std::optional<Ended> held_;
    std::vector<StepResult> steps_;
};

}  // namespace stillclick
