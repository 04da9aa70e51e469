#include "cli/command.hpp"
#include "platform/stop.hpp"
#include "report/json.hpp"
#include "runner/replay.hpp"
#include "runner/values.hpp"

namespace stillclick {
namespace {

/// Whether writing a report here would destroy something else, as `run --json a.yaml b.yaml` would.
bool is_precious(const std::filesystem::path& path) {
    if (has_script_ending(path)) return true;
    if (!std::filesystem::is_regular_file(path)) return false;
    const std::string old = read_file(path).value_or("");
    return !old.empty() && !old.starts_with('{') && path.extension() != ".json";
}

class RunCommand : public Command {
public:
    Help help() const override {
        return {"run", "Replay scripts as tests", "stillclick run flow.yaml --json result.json"};
    }

    std::vector<Option> options() override {
        return {{"SCRIPT", "", "Scripts, folders of them, or versions such as flow@3", &arguments_},
                {"--display", ":N", "Use this X display and not a sandbox", &options_.display},
                {"--attach", "TITLE", "Use the running app with this window title", &attach_},
                {"--headed", "", "Show the sandbox in a window", &options_.headed},
                {"--timeout", "TIME", "The deadline of each step (10s)", &timeout_},
                {"--var", "NAME=VALUE", "Give a variable its value; may be repeated", &assignments_},
                {"--json", "FILE", "Write the results, however the run ends", &json_},
                {"--update", "", "After a pass, save what was re-observed as a new version", &options_.play.update},
                {"--accept", "", "Take changed effects and baselines as the new ones", &options_.play.accept},
                store_option()};
    }

    Ending run() override {
        if (json_ && is_precious(*json_)) throw UsageError("--json would overwrite " + *json_ + ", which is no report");
        if (timeout_) options_.play.timeout = parse_duration(*timeout_);
        if (attach_) options_.attach = Pattern::parse(*attach_);
        options_.play.variables = parse_assignments(assignments_);
        // If this process is killed, the report of an earlier pass must not be taken for its own.
        if (json_ && !std::filesystem::is_other(*json_)) report({{.message = "the run has not ended"}});

        catch_stop_signals();
        Library library(store_file());
        for (const std::string& argument : arguments_) run_all(argument, library);
        console_.summary(runs_);
        report(runs_);
        return ending_;
    }

    void broke(const std::exception& error) override {
        add(broken_run({.script = arguments_.empty() ? "" : arguments_.front()}, error));
        if (json_ && !is_precious(*json_)) report(runs_);
    }

private:
    void run_all(const std::string& argument, Library& library) try {
        for (const std::string& script : scripts_named_by(argument)) {
            if (ending_ == Ending::stopped) return;
            add(stop_requested() ? broken_run({.script = script}, Stopped())
                                 : replay(script, options_, library, console_));
        }
    } catch (const UsageError& error) {
        add(broken_run({.script = argument}, error));
        console_.run_ended(runs_.back());
    }

    void add(Replayed run) {
        runs_.push_back(std::move(run.result));
        ending_ = std::max(ending_, run.ending);
    }

    void report(const std::vector<RunResult>& runs) const {
        if (json_) write_file(*json_, json_report(runs));
    }

    std::vector<std::string> arguments_, assignments_;
    std::optional<std::string> attach_, timeout_, json_;
    ReplayOptions options_;
    Console console_;
    std::vector<RunResult> runs_;
    Ending ending_ = Ending::passed;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace stillclick
