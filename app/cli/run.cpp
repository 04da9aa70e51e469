#include <fmt/core.h>

#include <iostream>

#include "app/cli/command.hpp"
#include "app/cli/remote_options.hpp"
#include "app/runner/last_failed.hpp"
#include "app/runner/reports.hpp"
#include "app/runner/saved_home.hpp"
#include "app/runner/suite.hpp"
#include "app/runner/values.hpp"
#include "base/log.hpp"
#include "evidence/report/annotations.hpp"
#include "evidence/report/verdict.hpp"
#include "evidence/report/words.hpp"
#include "platform/host.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

/// After Ctrl+C. A run may be ended at any moment: its reports say `interrupted`, and helpers clean up.
constexpr Duration time_to_stop = 1800ms;

class RunCommand : public Command {
public:
    Help help() const override {
        return {"run", "Replay scripts as tests", "stillclick run tests --workers 2 --junit results.xml"};
    }

    std::vector<Option> options() override {
        return {
            {"SCRIPT", "", "Scripts, folders of them, or versions such as flow@3", &selection_.arguments},
            {"--display", ":N", "Use this X display and not a sandbox", &options_.display},
            {"--attach", "TITLE", "Use the running app with this window title", &attach_},
            remote_.address(),
            remote_.authority(),
            remote_.unencrypted(),
            {"--headed", "", "Show the sandbox, or the remote screen, in a window", &options_.headed},
            {"--timeout", "TIME", "The deadline of each step (10s)", &timeout_},
            {"--var", "NAME=VALUE", "Give a variable its value; may be repeated", &assignments_},
            {"--update", "", "After a pass, save what was re-observed as a new version", &options_.play.update},
            {"--accept", "", "Take changed effects and baselines as the new ones", &options_.play.accept},
            {"--save-home", "DIR", "After a pass, keep the sandbox's HOME for scripts to start from",
             &options_.save_home},
            {"--grep", "REGEX", "Only tests whose line in --list matches", &selection_.grep, "-g"},
            {"--grep-invert", "REGEX", "Only tests whose line does not match", &selection_.grep_invert},
            {"--tag", "TAG,...", "Only tests with one of these tags", &selection_.tags, "--include-tags"},
            {"--exclude-tag", "TAG,...", "No test with one of these tags", &selection_.excluded_tags, "--exclude-tags"},
            {"--last-failed", "", "Only tests that did not pass when they last ran", &last_failed_},
            {"--shard", "I/N", "Only the I-th of N even parts", &shard_},
            {"--list", "", "List the tests, and run none", &list_},
            {"--workers", "N", "Run N tests at once, each in its sandbox (1)", &workers_, "-j"},
            {"--repeat-each", "N", "Run each test N times", &repeats_},
            {"--retries", "N", "Try a failed test up to N times more; a pass then is flaky", &retries_},
            {"--fail-fast", "", "Start no test after one has failed", &fail_fast_, "-x"},
            {"--max-failures", "N", "Start no test after N have failed", &most_failures_},
            {"--global-timeout", "TIME", "Stop and fail when the whole run has taken this long", &limit_},
            {"--json", "FILE", "Write the results, however the run ends", &reports_.json},
            {"--junit", "FILE", "Write them as JUnit XML, with a screenshot of each failure", &reports_.junit},
            {"--report", "DIR", "Write a page that shows each step", &reports_.html},
            store_option()};
    }

    Ending run() override {
        if (!list_) reports_.begin();
        read_options();
        Library library(store_file());
        std::vector<Test> tests = select_tests(selection_, library);
        if (last_failed_) keep_last_failed(tests, library);
        if (list_) return list(tests);
        if (options_.save_home) check_saving(tests);
        if (tests.empty())
            console_.show(last_failed_ ? "No test is left that failed.\n" : "This shard has no tests.\n");

        // Until a test has passed it counts as failed, since this process may be killed.
        std::vector<RunResult> chosen;
        chosen.reserve(tests.size());
        for (const Test& test : tests) chosen.push_back(test.label);
        remember(chosen, library);
        catch_stop_signals(time_to_stop);
        Ending ending = Ending::passed;
        std::vector<ReportedRun> reported;
        for (Replayed& run : run_suite(tests, suite_, options_, library, console_)) {
            runs_.push_back(std::move(run.result));
            reported.insert(reported.end(), run.reported.begin(), run.reported.end());
            ending = std::max(ending, run.ending);
        }
        conclude(library, reported);
        return ending;
    }

    void broke(const std::exception& error) override {
        const auto& arguments = selection_.arguments;
        runs_.push_back(broken_run({.script = arguments.empty() ? "" : arguments.front()}, error).result);
        if (!list_) reports_.write_broken(runs_);
    }

private:
    void read_options() {
        if (timeout_) options_.play.timeout = parse_duration(*timeout_);
        if (attach_) options_.attach = Pattern::parse(*attach_);
        options_.remote = remote_.remote(options_.display || attach_);
        if (options_.remote) options_.remote->patience = std::max<Duration>(options_.play.timeout, 1s);
        options_.play.variables = parse_assignments(assignments_);
        options_.screenshots = reports_.attachments();
        options_.store_is_named = names_a_store();
        selection_.attaching = attach_ || options_.remote;
        if (shard_) selection_.shard = Shard::parse(*shard_);
        if (repeats_) selection_.repeats = parse_count("--repeat-each", *repeats_, 1, limits::count);
        if (workers_) suite_.workers = parse_count("--workers", *workers_, 1, 256);
        if (retries_) suite_.retries = parse_count("--retries", *retries_, 0, 100);
        suite_.most_failures = fail_fast_ ? 1 : 0;
        if (most_failures_) suite_.most_failures = parse_count("--max-failures", *most_failures_, 0, limits::count);
        if (limit_) suite_.limit = parse_duration(*limit_);
        if (suite_.workers > 1 && !has_sandbox()) {
            throw UsageError("workers need a sandbox each, and this system has none, so leave out --workers");
        }
        if (suite_.workers > 1 && (options_.display || attach_ || options_.remote)) {
            throw UsageError(
                "workers need a sandbox each, so --workers goes with neither --display nor --attach nor --vnc");
        }
    }

    void check_saving(const std::vector<Test>& tests) const {
        if (!has_sandbox()) throw UsageError("only a sandbox's HOME can be saved, and this system has no sandbox");
        if (tests.size() != 1) throw UsageError(fmt::format("--save-home takes one test, and not {}", tests.size()));
        std::vector<std::filesystem::path> published{store_file(), nearest_store().parent_path()};
        if (reports_.html) published.emplace_back(*reports_.html);
        check_home_destination(*options_.save_home, published);
    }

    static Ending list(const std::vector<Test>& tests) {
        Ending ending = Ending::passed;
        for (const Test& test : tests) {
            if (test.problem) {
                std::cerr << *test.problem << '\n';
                ending = Ending::bad_usage;
            } else {
                std::cout << printable(listed(test.label)) << '\n';
            }
        }
        return ending;
    }

    static void remember(const std::vector<RunResult>& runs, Library& library) try {
        remember_failures(runs, library);
    } catch (const std::exception& error) {
        log::warning("--last-failed will not know of this run: {}", error.what());
    }

    void conclude(Library& library, const std::vector<ReportedRun>& reported) {
        console_.summary(runs_);
        const Environment environment = current_environment();
        if (value_of(environment, "GITHUB_ACTIONS") == "true") {
            const std::string workspace = value_of(environment, "GITHUB_WORKSPACE");
            console_.show(github_annotations(runs_, workspace.empty() ? "." : workspace));
        }
        if (const std::string head = library.head(); !head.empty()) {
            console_.show("Chain head: " + head + "\n");
            if (const std::string advice = library.store().advice(); !advice.empty()) log::warning("{}", advice);
        }
        reports_.write(runs_);
        remember(runs_, library);
        if (reports_.html) {
            console_.show("Report: " + write_html_report(*reports_.html, store_file(), reported).string() + "\n");
        } else if (runs_.size() == 1 && failed_step(runs_[0]) != nullptr && store_file() == nearest_store()) {
            console_.show("To see each step's screenshots: stillclick report\n");
        }
    }

    std::vector<std::string> assignments_;
    std::optional<std::string> attach_, timeout_, shard_, workers_, repeats_, retries_, most_failures_, limit_;
    bool list_ = false, last_failed_ = false, fail_fast_ = false;
    RemoteOptions remote_;
    Selection selection_;
    SuiteOptions suite_;
    ReplayOptions options_;
    Reports reports_;
    Console console_;
    std::vector<RunResult> runs_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace stillclick
