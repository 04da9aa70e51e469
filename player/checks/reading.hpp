#pragma once

#include "player/flow/plan.hpp"
#include "player/flow/stage.hpp"

namespace stillclick {

/// The text of the plan's target or, if its label has one `*`, what that stands for. Only text that is sure, whole and
/// at rest is given.
std::variant<std::string, NotYet> read_target(const Plan& plan, Stage& stage, const Round& round);

}  // namespace stillclick
