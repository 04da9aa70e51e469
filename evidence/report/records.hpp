#pragma once

#include <nlohmann/json_fwd.hpp>

#include "evidence/store/history.hpp"

namespace stillclick {

// What the store holds, as the commands' `--json` and the HTML report give it.

nlohmann::ordered_json record_json(const Version& version);
nlohmann::ordered_json record_json(const RunRecord& run);
/// With its steps, but not their pictures.
nlohmann::ordered_json record_json(const WholeRun& run);

/// `tests/flow.yaml@3`
std::string reference_to(const Version& version);

/// Writes a command's answer to standard output: the one or the other.
void print_answer(bool as_json, const nlohmann::ordered_json& json, std::string_view text);

}  // namespace stillclick
