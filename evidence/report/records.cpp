#include "evidence/report/records.hpp"

#include <fmt/core.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "evidence/store/detail.hpp"

namespace stillclick {
namespace {

using Json = nlohmann::ordered_json;

double ms_of_micros(int64_t micros) { return static_cast<double>(micros) / 1000; }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json stored_step_json(const StepRecord& step) {
    Json json{{"number", step.number},
              {"line", step.line},
              {"action", step.action},
              {"description", step.description},
              {"status", step.status},
              {"reason", text_or_null(step.reason)},
              {"sent", step.sent ? Json(*step.sent) : Json()},
              {"reobserved", step.reobserved},
              {"ms", ms_of_micros(step.micros)}};
    if (step.point) json["point"] = {step.point->x, step.point->y};
    if (step.detail.empty()) return json;
    json.update(Json::parse(step.detail));
    for (const int64_t micros : Json::parse(step.log_micros)) json["log_ms"].push_back(ms_of_micros(micros));
    return json;
}

}  // namespace

Json record_json(const Version& version) {
    return {{"script", version.script}, {"version", version.number}, {"hash", version.hash}};
}

Json record_json(const RunRecord& run) {
    Json json{{"run", run.id}};
    json.update(record_json(run.version));
    json.update({{"name", run.name},
                 {"row", run.row},
                 {"time", run.time},
                 {"status", run.status},
                 {"reason", text_or_null(run.reason)},
                 {"message", run.message},
                 {"ms", ms_of_micros(run.micros)}});
    return json;
}

Json record_json(const WholeRun& run) {
    Json json = record_json(run.record);
    json.update({{"head", text_or_null(run.link)}, {"app_output", run.output}, {"steps", Json::array()}});
    for (const StepRecord& step : run.steps) json["steps"].push_back(stored_step_json(step));
    return json;
}

std::string reference_to(const Version& version) { return fmt::format("{}@{}", version.script, version.number); }

void print_answer(bool as_json, const Json& json, std::string_view text) {
    as_json ? std::cout << json_text(json, 2) << '\n' : std::cout << text;
    if (!std::cout.flush()) throw MachineError("cannot write to standard output");
}

}  // namespace stillclick
