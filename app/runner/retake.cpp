#include "app/runner/retake.hpp"

#include <fmt/core.h>

#include "app/runner/attendance.hpp"
#include "app/runner/update.hpp"
#include "base/log.hpp"
#include "evidence/report/console.hpp"
#include "evidence/store/once_keys.hpp"
#include "platform/patience.hpp"

namespace stillclick {

Retake::Retake(const std::filesystem::path& path, const Stretch& stretch, Library& library)
    : library_(library), source_(library.load(path.string())), first_(stretch.from - 1) {
    std::vector<Step>& steps = source_.script.steps;
    const size_t last = stretch.to.value_or(steps.size());
    if (first_ > last || last > steps.size()) {
        throw UsageError(fmt::format("{} has the steps 1 to {}, so there are none from {} to {}", source_.given,
                                     steps.size(), stretch.from, last));
    }
    count_ = last - first_;
    text_with({Step{Press{{.key = "tab"}}}});  // what would keep the work from being saved is found before it is done
    steps.resize(first_);
    values_ = values_for(source_, stretch.variables, current_environment());
}

void Retake::run(const Launch& launch, const SessionOptions& session, const std::function<void(Desktop)>& record) {
    bind_own_variables(values_.all, script(), launch.session().home().string());
    launch.furnish_home(values_.all);
    Hooks hooks(script(), launch, values_);
    const auto tear_down = [&] {
        launch.session().end_app();
        if (const std::string problem = hooks.tear_down(); !problem.empty()) log::warning("{}", problem);
    };
    try {
        hooks.set_up();
        record(lead_in(launch, session));
    } catch (const std::exception&) {
        tear_down();
        throw;
    }
    tear_down();
}

Desktop Retake::lead_in(const Launch& launch, const SessionOptions& session) const {
    const auto ledger = open_ledger(library_.store_file(), source_.given);
    PlayOptions options{.variables = values_.all,
                        .secrets = values_.secrets,
                        .outside = launch.external({}, {}),
                        .ledger = ledger.get(),
                        .ask_person = person_at(session)};
    const Desktop desktop = launch.start(options.variables);
    Console console;
    const Patience patience(options.timeout);
    const RunResult result = play(script(), MemoryPictures(source_.files), desktop, console, options).result;
    if (result.status == Status::interrupted) throw Stopped();
    if (result.status != Status::passed) {
        throw UsageError(fmt::format("{} does not get as far as step {}, and is as it was: {}", source_.given,
                                     first_ + 1, values_.scrubbed(result.message)));
    }
    return desktop;
}

std::string Retake::text_with(const std::vector<Step>& steps) const {
    return with_steps_replaced(source_.text, first_, count_, steps, source_.given);
}

Variables Retake::secret_values() const {
    Variables values;
    for (const std::string& name : values_.secrets) values[name] = values_.all.at(name);
    return values;
}

Files Retake::merged(const Files& files) const { return changed_files(source_.files, files); }

}  // namespace stillclick
