#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "schema/result.hpp"

namespace stillclick {

nlohmann::ordered_json box_json(const Rect& box);

/// What a step saw and decided: its guards, failure, boxes and log. It holds no time, so that a step that went the
/// same way gives the same bytes.
nlohmann::ordered_json step_detail(const StepResult& step);
std::string step_detail_text(const StepResult& step);

/// Bytes that are not UTF-8, as a title or an app's output may hold, become U+FFFD.
std::string json_text(const nlohmann::ordered_json& value, int indent = -1);

}  // namespace stillclick
