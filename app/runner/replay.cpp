#include "app/runner/replay.hpp"

#include <fmt/core.h>

#include <sstream>

#include "app/runner/attendance.hpp"
#include "app/runner/hooks.hpp"
#include "app/runner/launch.hpp"
#include "app/runner/once_store.hpp"
#include "app/runner/saved_home.hpp"
#include "app/runner/step_list.hpp"
#include "app/runner/update.hpp"
#include "app/runner/values.hpp"
#include "evidence/report/broadcast.hpp"
#include "evidence/report/verdict.hpp"
#include "evidence/report/words.hpp"
#include "evidence/store/once_keys.hpp"
#include "platform/patience.hpp"

namespace stillclick {
namespace {

Ending ending_of(Status status) {
    return status == Status::passed ? Ending::passed : status == Status::failed ? Ending::failed : Ending::stopped;
}

class Replay {
public:
    Replay(const ReplayOptions& options, Library& library, Console& console)
        : options_(options), library_(library), console_(console) {}

    Replayed run(const Test& test) {
        result() = test.label;
        attempt([&] {
            prepare(test);
            play_in_session();
            follow_up();
        });
        result().message = values_.scrubbed(result().message);
        result().app_output = values_.scrubbed(result().app_output);
        ReportedRun reported{.title = title_of(result())};
        if (!result().earlier.empty()) reported.title += fmt::format(", retry {}", result().earlier.size());
        if (journal_) attempt([&] { reported.run = library_.end_run(*journal_, result()).run; });
        reported.error = result().message;
        outcome_.reported = {reported};
        console_.run_ended(result());
        console_.show(remarks_.str());
        return std::move(outcome_);
    }

private:
    RunResult& result() { return outcome_.result; }

    void attempt(const std::function<void()>& work) {
        try {
            work();
        } catch (const std::exception& error) {
            outcome_ = broken_run(std::move(result()), error);
        }
    }

    /// All that can be wrong with a script is found here, before anything is started.
    void prepare(const Test& test) {
        if (test.problem) throw UsageError(*test.problem);
        const std::string& given = test.label.script;
        source_ = options_.writes()
                      ? library_.load(given, options_.play.accept ? Baselines::optional : Baselines::required)
                      : library_.read(given);
        const Script& script = source_.script;
        result().name = script.name;
        if (source_.stored && options_.writes())
            throw UsageError("a version in the store cannot be changed; name its file");
        if (script.app.empty() && !script.attach && !options_.attach && !options_.remote) {
            throw error_in_script(
                source_.text, given, "format",
                "the script names no app; add app: [PROGRAM], or run it with --attach TITLE or --vnc");
        }
        if (options_.save_home && (options_.display || options_.attach || script.attach || options_.remote)) {
            throw UsageError("only a sandbox's HOME can be saved, so leave out --display and attach to nothing");
        }
        if (!options_.store_is_named) check_store_for_once(source_, library_.store_file());
        Variables variables = options_.play.variables;
        variables.insert(test.values.begin(), test.values.end());
        values_ = values_for(source_, variables, current_environment());
        const Version version = library_.keep(source_);
        result().version = version.number;
        journal_ = library_.store().begin_run(version);
        console_.run_began(result());
    }

    SessionOptions session_options() const {
        SessionOptions session{.attach = options_.attach ? options_.attach : source_.script.attach,
                               .display = options_.display,
                               .visible = options_.headed,
                               .hidden_variables = values_.secrets,
                               .remote = options_.remote};
        if (session.attach) {
            Variables values = values_.all;
            bind_own_variables(values, source_.script, value_of(current_environment(), "HOME"));
            session.attach = session.attach->bound(values);
        }
        return with_emergency_stop(session);
    }

    void play_in_session() {
        const Patience patience(options_.play.timeout);
        const Launch launch(source_.script, source_.path, session_options());
        Session& session = launch.session();
        bind_own_variables(values_.all, source_.script, session.home().string());
        launch.furnish_home(values_.all);
        Hooks hooks(source_.script, launch, values_);
        attempt([&] {
            hooks.set_up();
            play_app(launch);
        });
        session.end_app();
        if (result().status == Status::passed && options_.save_home) {
            attempt([&] { save_home(session.home(), *options_.save_home); });
        }
        if (const std::string problem = hooks.tear_down(); !problem.empty()) add_problem(values_.scrubbed(problem));
    }

    /// It spoils a pass, but does not hide what went wrong before.
    void add_problem(const std::string& problem) {
        if (result().status == Status::passed) {
            outcome_ = broken_run(std::move(result()), TestError(problem));
            return;
        }
        result().message += "\n" + problem;
        if (failed_step(result()) != nullptr) remarks_ << "  Then " << printable(problem) << "\n";
    }

    void play_app(const Launch& launch) {
        if (options_.play.accept) source_.pictures = std::make_shared<MemoryPictures>(with_blank_baselines(source_));
        PlayOptions options = options_.play;
        options.variables = values_.all;
        options.secrets = values_.secrets;
        options.secret_values = &values_.learned;
        const auto ledger = open_ledger(library_.store_file(), result().script);
        options.ledger = ledger.get();
        options.outside = launch.external({}, {});
        options.ask_person = person_at(session_options());
        const Desktop desktop = launch.start(options.variables);
        result().steps.reserve(source_.script.steps.size());
        StepList steps(result().steps);
        Broadcast journal({journal_.get(), &console_, &steps});
        attempt([&] {
            playback_ = play(source_.script, *source_.pictures, desktop, journal, options);
            take_result(playback_.result);
        });
        result().app_output = desktop.app.output();
        if (result().status == Status::failed && !options_.screenshots.empty()) attach(steps.failure_picture());
    }

    void take_result(RunResult& played) {
        result().status = played.status;
        result().reason = played.reason;
        result().message = played.message;
        result().took = played.took;
        result().steps = std::move(played.steps);
        outcome_.ending = ending_of(played.status);
    }

    void attach(const Image& picture) {
        if (picture.empty()) return;
        const auto path = options_.screenshots / fmt::format("failure-{}.png", picture_name(picture));
        write_file(path, encode_png(picture));
        result().screenshot = path.generic_string();
    }

    void follow_up() {
        if (result().status == Status::passed && options_.writes()) save_update(source_, playback_, library_, remarks_);
        for (const StepResult& step : result().steps) {
            if (step.status != Status::failed || step.difference.empty()) continue;
            const std::string path =
                library_.exhibit(fmt::format("{}-line-{}", source_.path.stem().string(), step.line), step.difference);
            result().message += "; the difference is drawn in " + path;
            remarks_ << "The difference is drawn in " << path << "\nIf it is intended, run again with --accept.\n";
        }
    }

    const ReplayOptions& options_;
    Library& library_;
    Console& console_;
    Source source_;
    Values values_;
    std::unique_ptr<RunJournal> journal_;
    Playback playback_;
    Replayed outcome_;
    std::ostringstream remarks_;  ///< for after the verdict
};

}  // namespace

Replayed broken_run(RunResult result, const std::exception& error) {
    const Ending ending = ending_of(error);
    result.status = ending == Ending::stopped ? Status::interrupted : Status::error;
    result.message = error.what();
    return {std::move(result), ending};
}

Replayed replay(const Test& test, const ReplayOptions& options, Library& library, Console& console) {
    return Replay(options, library, console).run(test);
}

}  // namespace stillclick
