#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/image.hpp"
#include "base/time.hpp"

namespace stillclick {

enum class Reason {
    account_mismatch,
    stale_revision,
    target_missing,
    target_ambiguous,
    target_disabled,
    target_changed,
    target_covered,
    context_changed,
    window_mismatch,
    focus_lost,
    effect_missing,
    expectation_failed,
    outcome_unknown,
    app_exited,
    app_unresponsive,
};

enum class Guard { account, revision, region, window };

/// `error` is for a script that could not run; `interrupted` for one that was stopped or killed.
enum class Status { passed, failed, skipped, error, interrupted };

std::string_view name_of(Reason reason);
std::string_view name_of(Guard guard);
std::string_view name_of(Status status);

/// Something that came close to the target, and why it was turned down.
struct NearMiss {
    std::string what;
    Rect box;  ///< on the screen
    std::string why;
};

/// Why a step cannot go on, for now or for good.
struct Failure {
    Reason reason;
    std::optional<Guard> guard;  ///< absent where no guard failed, as for a missing effect
    std::string expected;
    std::string seen;
    std::vector<NearMiss> misses;
};

/// One sentence: the guard, what was expected and what was seen.
std::string describe(const Failure& failure);

/// The last decision of a guard. One that did not apply or was not reached has none.
struct GuardResult {
    Guard guard;
    bool held = false;
    std::string expected;
    std::string seen;
    std::string how;      ///< pixels, shapes, accessibility, OCR, title
    bool checked = true;  ///< if not, it has neither held nor failed, and `how` says why it could not be checked
};

struct LogLine {
    Duration after;  ///< the step's start
    std::string text;
};

/// No text in a result holds the value of a secret.
struct StepResult {
    int line = 0;
    std::string action;       ///< `click`
    std::string description;  ///< `click Pay near Invoice 13`
    std::string screenshot;   ///< the step's recorded one, or empty
    Status status = Status::interrupted;
    bool sent = false;
    bool reobserved = false;
    Duration took{};
    std::optional<Failure> failure;
    std::vector<GuardResult> guards;
    std::vector<LogLine> log;
    std::optional<Rect> window;  ///< this and the next two are on the screen
    std::optional<Rect> target;
    std::optional<Point> point;
    Image difference;  ///< from the baseline, where a screenshot check failed
    std::string file;  ///< the sub-flow that `line` is in, from the script's folder; empty for the script itself
};

/// The file that the step's line is in, for a script that was named so.
std::string file_of(const StepResult& step, const std::string& script);

struct RunResult {
    std::string script;  ///< as the person named it
    std::string name;
    std::optional<int> version;
    Status status = Status::interrupted;
    std::optional<Reason> reason;
    std::string message;
    Duration took{};
    std::vector<StepResult> steps;  ///< those that were begun
    std::string app_output;

    // Its place in a suite.
    std::vector<std::string> tags;
    int row = 0;                     ///< of the script's data, as a spreadsheet numbers it; 0 without data
    int repeat = 0;                  ///< from 1 under `--repeat-each`, or else 0
    std::vector<RunResult> earlier;  ///< the attempts that failed before this one
    std::string screenshot;          ///< the path of a picture of the app when it failed, or empty
};

}  // namespace stillclick
