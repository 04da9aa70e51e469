#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace stillclick {

/// The tools with their schemas, as `tools/list` gives them.
const nlohmann::ordered_json& tool_list();
/// Null if there is none.
const nlohmann::ordered_json* tool_named(const std::string& name);

/// What a model is told of the server as a whole.
std::string instructions();

/// On one line. Bytes that are not UTF-8, as a title may hold, become U+FFFD.
std::string as_text(const nlohmann::ordered_json& value);

}  // namespace stillclick
