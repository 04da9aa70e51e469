#include "evidence/report/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "evidence/report/verdict.hpp"
#include "evidence/store/detail.hpp"

namespace stillclick {
namespace {

using Json = nlohmann::ordered_json;

double rounded_ms(Duration duration) { return std::round(milliseconds(duration) * 1000) / 1000; }

Json step_json(const StepResult& step) {
    Json json{{"line", step.line},
              {"action", step.action},
              {"description", step.description},
              {"status", name_of(step.status)},
              {"sent", step.sent},
              {"reobserved", step.reobserved},
              {"ms", rounded_ms(step.took)}};
    if (step.point) json["point"] = {step.point->x, step.point->y};
    json.update(step_detail(step));
    return json;
}

Json run_json(const RunResult& run) {
    Json json{{"script", run.script},
              {"name", run.name},
              {"version", run.version ? Json(*run.version) : Json()},
              {"status", verdict_of(run)},
              {"reason", run.reason ? Json(name_of(*run.reason)) : Json()},
              {"message", run.message},
              {"ms", rounded_ms(run.took)},
              {"app_output", run.app_output},
              {"steps", Json::array()}};
    for (const StepResult& step : run.steps) json["steps"].push_back(step_json(step));
    if (!run.tags.empty()) json["tags"] = run.tags;
    if (run.row > 0) json["row"] = run.row;
    if (run.repeat > 0) json["repeat"] = run.repeat;
    if (!run.screenshot.empty()) json["screenshot"] = run.screenshot;
    for (const RunResult& attempt : run.earlier) json["earlier"].push_back(run_json(attempt));
    return json;
}

}  // namespace

Status overall_status(const std::vector<RunResult>& runs) {
    for (const Status status : {Status::interrupted, Status::error, Status::failed}) {
        if (std::ranges::count(runs, status, &RunResult::status) > 0) return status;
    }
    return std::ranges::count(runs, Status::skipped, &RunResult::status) > 0 ? Status::interrupted : Status::passed;
}

std::string json_report(const std::vector<RunResult>& runs) {
    Json document{{"status", name_of(overall_status(runs))}, {"runs", Json::array()}};
    for (const RunResult& run : runs) document["runs"].push_back(run_json(run));
    return json_text(document, 2) + "\n";
}

}  // namespace stillclick
