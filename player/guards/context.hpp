#pragma once

#include "perception/guards/checks.hpp"
#include "player/flow/plan.hpp"
#include "player/flow/stage.hpp"

namespace stillclick {

/// Why the window does not show the step's `context`, whole and with no line added. What it does show, the approval
/// comes to rest on.
std::optional<Failure> judge_context(const Plan& plan, const Window& window, Stage& stage, const Round& round,
                                     Approval& approval);

}  // namespace stillclick
