#pragma once

#include "player/flow/plan.hpp"
#include "player/flow/stage.hpp"

namespace stillclick {

/// Keeps one step from outrunning the app. A window that shows what the step's screenshot does is ready at once.
/// Without such proof the app has to come to rest first, which is waited for within a bound and never fails a step.
class Readiness {
public:
    Readiness(Stage& stage, const Call& call, const Plan& plan) : stage_(stage), call_(call), plan_(plan) {}

    std::optional<NotYet> judge(const Approval& approval, const std::optional<Match>& match);

private:
    bool is_proven(const Approval& approval, const std::optional<Match>& match) const;
    bool shows_the_effect_already(const View& view) const;
    Instant end_of_start(const Approval& approval);
    Instant end_of_answer(const Approval& approval);

    Stage& stage_;
    const Call& call_;
    const Plan& plan_;
    Instant last_busy_;
    std::optional<Instant> first_approved_;
};

/// Waits, within a bound, until the app has done starting, or what the last input set off, such as saving a file.
void await_idle(Stage& stage);

}  // namespace stillclick
