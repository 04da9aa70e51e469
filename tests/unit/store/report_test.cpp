#include <nlohmann/json.hpp>
#include <sstream>

#include "evidence/report/broadcast.hpp"
#include "evidence/report/console.hpp"
#include "evidence/report/json.hpp"
#include "inspect.hpp"
#include "support/catch.hpp"

namespace stillclick::testing {
namespace {

RunResult refused_run() {
    const Failure failure{Reason::target_missing,
                          Guard::region,
                          "Save",
                          "nothing like it",
                          {{"Save As", {10, 20, 60, 30}, "other text"}, {"Save", {90, 20, 40, 30}, "another row"}}};
    const StepResult refused{.line = 7,
                             .action = "click",
                             .description = "click Save",
                             .status = Status::failed,
                             .reobserved = true,
                             .took = 4'001'200us,
                             .failure = failure};
    return {"flow.yaml", "Export", 3, Status::failed, failure.reason, "no Save", 4100ms, {passed_click(6), refused}};
}

std::string console_text(const RunResult& run, Console::Style style = {}) {
    std::ostringstream out;
    Console console(out, style);
    console.run_began(run);
    for (const StepResult& step : run.steps) {
        console.step_began(step);
        console.step_ended(step, {}, {});
    }
    console.run_ended(run);
    return out.str();
}

}  // namespace

TEST_CASE("the console shows each step, and a failure in full") {
    CHECK(console_text(refused_run()) == R"(flow.yaml  Export  version 3
  ✓   6  click key 6  1.2 ms
  ✗   7  click Save  4.0 s  re-observed
failed flow.yaml: target_missing  2 steps, 1 re-observed, 4.1 s
  step      flow.yaml:7: click Save
  guard     region
  expected  Save
  seen      nothing like it
  input     none was sent
  nearest   Save As at (10, 20): other text
            Save at (90, 20): another row
)");
}

TEST_CASE("the console shows why a script could not run, and what its app said") {
    CHECK(console_text({.script = "a.yaml", .status = Status::error, .message = "no app", .app_output = "x\r\ny\n"}) ==
          "a.yaml\nerror a.yaml\n  no app\n  app said  x\n            y\n");
}

TEST_CASE("only the console's style steers the terminal") {
    RunResult run = refused_run();
    run.name = run.steps[1].description = run.steps[1].failure->seen = "\033[2J\xc2\x9b";
    CHECK(console_text(run).find_first_of("\033\x9b") == std::string::npos);
    CHECK(console_text(run, {.colour = true}).find("\033[31mfailed\033[0m") != std::string::npos);
    const std::string live = console_text(run, {.live = true});
    CHECK(live.find("…   6  click key 6\033[?7h\r\033[K  ✓") != std::string::npos);
    CHECK(live.find("\033[0m") == std::string::npos);
}

TEST_CASE("the summary counts the runs and names those that did not pass") {
    std::ostringstream out;
    Console console(out, {});
    console.summary({refused_run()});
    CHECK(out.str().empty());
    console.summary({{.status = Status::passed}, {.script = "b.yaml", .status = Status::error}});
    CHECK(out.str() == "\n2 tests: 1 passed, 1 error\n  error b.yaml\n");
}

TEST_CASE("a broadcast tells each journal") {
    std::ostringstream first_out;
    std::ostringstream second_out;
    Console first(first_out, {});
    Console second(second_out, {});
    Broadcast both({&first, &second});
    click(both, 1);
    CHECK(first_out.str() == "  ✓   1  click key 1  1.2 ms\n");
    CHECK(second_out.str() == first_out.str());
}

TEST_CASE("the JSON document has the designed keys, whatever bytes the app wrote") {
    RunResult run = refused_run();
    run.app_output = "\"\xff";
    const auto found = nlohmann::json::parse(json_report({run})).flatten();
    const auto designed = nlohmann::json::parse(R"({"status": "failed", "runs": [{"script": "flow.yaml", "version": 3,
        "status": "failed", "reason": "target_missing", "message": "no Save", "app_output": "\"\ufffd", "steps": [
        {"line": 6, "sent": true, "guards": [{"guard": "account", "held": true}]},
        {"line": 7, "action": "click", "status": "failed", "sent": false, "reobserved": true, "ms": 4001.2,
         "failure": {"guard": "region", "near_misses": [{"what": "Save As"}]}}]}]})")
                              .flatten();
    for (const auto& [key, value] : designed.items()) CHECK(found.at(key).dump() == value.dump());
}

TEST_CASE("several runs pass only if each does") {
    const RunResult passed{.status = Status::passed};
    CHECK(overall_status({passed, {.status = Status::skipped}}) == Status::interrupted);
    CHECK(overall_status({passed, passed}) == Status::passed);
    for (const Status status : {Status::failed, Status::error, Status::interrupted}) {
        CHECK(overall_status({passed, {.status = status}, refused_run()}) == status);
    }
}

}  // namespace stillclick::testing
