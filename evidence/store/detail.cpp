#include "evidence/store/detail.hpp"

#include <nlohmann/json.hpp>

namespace stillclick {
namespace {

using Json = nlohmann::ordered_json;

Json failure_json(const Failure& failure) {
    Json misses = Json::array();
    for (const NearMiss& miss : failure.misses) {
        misses.push_back({{"what", miss.what}, {"box", box_json(miss.box)}, {"why", miss.why}});
    }
    return {{"reason", name_of(failure.reason)},
            {"guard", failure.guard ? Json(name_of(*failure.guard)) : Json()},
            {"expected", failure.expected},
            {"seen", failure.seen},
            {"near_misses", std::move(misses)}};
}

}  // namespace

Json box_json(const Rect& box) { return {box.x, box.y, box.width, box.height}; }

Json step_detail(const StepResult& step) {
    Json detail = Json::object();
    if (!step.file.empty()) detail["file"] = step.file;
    if (!step.screenshot.empty()) detail["screenshot"] = step.screenshot;
    if (step.window) detail["window"] = box_json(*step.window);
    if (step.target) detail["target"] = box_json(*step.target);
    if (step.failure) detail["failure"] = failure_json(*step.failure);
    for (const GuardResult& guard : step.guards) {
        Json& entry = detail["guards"].emplace_back();
        entry["guard"] = name_of(guard.guard);
        entry["held"] = guard.checked ? Json(guard.held) : Json();
        entry["expected"] = guard.expected;
        entry["seen"] = guard.seen;
        entry["how"] = guard.how;
    }
    for (const LogLine& line : step.log) detail["log"].push_back(line.text);
    return detail;
}

std::string step_detail_text(const StepResult& step) { return json_text(step_detail(step)); }

std::string json_text(const Json& value, int indent) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace stillclick
