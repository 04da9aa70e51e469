#include "runner/replay.hpp"

#include <fmt/core.h>

#include <iostream>
#include <sstream>

#include "report/broadcast.hpp"
#include "runner/launch.hpp"
#include "runner/update.hpp"
#include "runner/values.hpp"

namespace stillclick {
namespace {

/// Follows the steps, so that a run which ends in an error still says which inputs were sent.
class StepList : public Journal {
public:
    explicit StepList(std::vector<StepResult>& steps) : steps_(steps) {}

    void step_began(const StepResult& step) override { steps_.push_back(step); }
    void about_to_act(const StepResult& step, const Screenshot& /*before*/) override {
        steps_.back() = step;
        steps_.back().sent = true;
    }
    void step_ended(const StepResult& step, const Screenshot& /*before*/, const Screenshot& /*after*/) override {
        steps_.back() = step;
    }

private:
    std::vector<StepResult>& steps_;
};

Ending ending_of(Status status) {
    return status == Status::passed ? Ending::passed : status == Status::failed ? Ending::failed : Ending::stopped;
}

class Replay {
public:
    Replay(const ReplayOptions& options, Library& library, Console& console)
        : options_(options), library_(library), console_(console) {}

    Replayed run(const std::string& given) {
        result().script = given;
        attempt([&] {
            prepare(given);
            play_in_session();
            follow_up();
        });
        result().message = values_.scrubbed(result().message);
        result().app_output = values_.scrubbed(result().app_output);
        if (journal_) attempt([&] { journal_->end(result()); });
        console_.run_ended(result());
        std::cout << remarks_.str() << std::flush;
        return std::move(outcome_);
    }

private:
    RunResult& result() { return outcome_.result; }
    bool writes() const { return options_.play.update || options_.play.accept; }

    void attempt(const std::function<void()>& work) {
        try {
            work();
        } catch (const std::exception& error) {
            outcome_ = broken_run(std::move(result()), error);
        }
    }

    /// All that can be wrong with a script is found here, before anything is started.
    void prepare(const std::string& given) {
        source_ = library_.load(given, options_.play.accept ? Baselines::optional : Baselines::required);
        const Script& script = source_.script;
        result().name = script.name;
        if (source_.stored && writes()) throw UsageError("a version in the store cannot be changed; name its file");
        if (script.app.empty() && !script.attach && !options_.attach) {
            throw error_in_script(source_.text, given, "format",
                                  "the script names no app; add app: [PROGRAM], or run it with --attach TITLE");
        }
        values_ = values_for(source_, options_.play.variables, current_environment());
        const Store& store = library_.store();
        const Version version =
            source_.stored ? *source_.stored : store.add_version(source_.path, source_.text, source_.files);
        result().version = version.number;
        journal_ = store.begin_run(version);
        console_.run_began(result());
    }

    SessionOptions session_options() const {
        SessionOptions session{.attach = options_.attach ? options_.attach : source_.script.attach,
                               .display = options_.display,
                               .visible = options_.headed,
                               .hidden_variables = values_.secrets};
        if (session.attach) {
            Variables values = values_.all;
            bind_own_variables(values, value_of(current_environment(), "HOME"));
            session.attach = session.attach->bound(values);
        }
        return session;
    }

    void bind_own_variables(Variables& values, const std::string& home) const {
        values["HOME"] = home;
        if (source_.script.account) values["account"] = source_.script.account->name.expand(values);
    }

    void play_in_session() {
        const MemoryPictures pictures(options_.play.accept ? with_blank_baselines(source_) : source_.files);
        const Launch launch(source_.script, source_.path, session_options());
        PlayOptions options = options_.play;
        options.variables = values_.all;
        options.secrets = values_.secrets;
        bind_own_variables(options.variables, launch.session().home().string());
        const Desktop desktop = launch.start(options.variables);
        StepList steps(result().steps);
        Broadcast journal({journal_.get(), &console_, &steps});
        attempt([&] {
            playback_ = play(source_.script, pictures, desktop, journal, options);
            RunResult& played = playback_.result;
            played.script = result().script;
            played.name = result().name;
            played.version = result().version;
            outcome_ = {played, ending_of(played.status)};
        });
        result().app_output = desktop.app.output();
    }

    void follow_up() {
        if (result().status == Status::passed && writes()) save_update(source_, playback_, library_, remarks_);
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

Replayed replay(const std::string& given, const ReplayOptions& options, Library& library, Console& console) {
    return Replay(options, library, console).run(given);
}

}  // namespace stillclick
