#include "app/mcp/agent.hpp"

#include "app/mcp/rules.hpp"
#include "app/runner/attendance.hpp"
#include "app/runner/script_writer.hpp"
#include "base/log.hpp"

namespace stillclick {
namespace fs = std::filesystem;

Agent::Agent(AgentOptions options, Library& library, std::function<bool()> abandoned)
    : options_(std::move(options)),
      engagement_{options_, library, [this, given_up = std::move(abandoned)] { return halted_ || given_up(); }},
      account_(options_.account) {
    for (const std::string& name : options_.secrets) engagement_.secrets[name] = secret_named(name, options_);
    options_.session.attach = options_.header.attach;
    options_.session.hidden_variables = options_.secrets;
    options_.session = with_emergency_stop(options_.session);
    // A client would start a server anew that had ended, so this one stays, and refuses.
    for (Hotkey& hotkey : options_.session.hotkeys) {
        hotkey.on_press = [this, chord = hotkey.chord] {
            halted_ = true;
            log::warning("stopped with {}", chord.spelled());
        };
    }
}

Take& Agent::take() {
    if (halted_) throw Stopped();
    if (!take_) take_ = std::make_unique<Take>(engagement_, account_);
    return *take_;
}

const Revision* Agent::shown() {
    return take_ && !halted_ && take_->lookout().revision().number > 0 ? &take_->lookout().revision() : nullptr;
}

void Agent::idle() try {
    if (take_ && !halted_) take_->idle();
} catch (const std::runtime_error&) {
    return;  // the next call meets the same fault, and can tell the agent
}

void Agent::act(const Request& request, Deeds& deeds) try {
    if (success_) throw Refusal("finished", "the task was finished; run_script starts anew");
    take().act(request, deeds);
} catch (const Refusal& refusal) {
    if (take_ && !deeds.journalled) take_->note_refusal(request.action, refusal);
    throw;
}

void Agent::finish(bool success) {
    take().observe();
    success_ = success;
}

Agent::Written Agent::written(const fs::path& path, const std::string& name, bool keep_rest) {
    const Script done = take_ ? take_->script() : Script{};
    Written made;
    if (mend_) {
        if (path.parent_path() != mend_->source().path.parent_path()) {
            throw Refusal(path_not_allowed, "a script that was replayed names files from its folder, so save it there");
        }
        made = {mend_->text_with(done.steps, keep_rest), mend_->files_with(take_->files())};
    } else {
        if (done.steps.empty()) throw Refusal("nothing_to_save", "nothing has been done yet");
        Script script = engagement_.header(path);
        script.name = scrubbed(name);
        script.account = done.account;
        script.secrets = done.secrets;
        script.steps = done.steps;
        made = {write_script(script), take_->files()};
    }
    const MemoryPictures pictures(std::move(made.files));
    made.script = read_script(made.text, path.string(), &pictures);
    made.files = gather_files(made.script, pictures);
    return made;
}

Agent::Saved Agent::save(const std::string& path, const std::string& name, bool keep_rest) {
    const fs::path inner = script_path(path);
    // The last action's effect may have come since, and a figure in it may be a timer's.
    if (shown() != nullptr) take().wait(take().lookout().time_to_next_tick(), false);
    Written script = written(inner, name, keep_rest);
    for (const auto& [file, content] : script.files) check_inside(inner, file);
    // A sub-flow is a script of its own, and stays as it is.
    std::erase_if(script.files, [](const auto& file) { return FlowFile::parse(file.first).has_value(); });
    check_writable(inner);
    ScriptWriter writer(engagement_.library.store(), inner);
    writer.write(script.text, script.files);
    steps_saved_ = take_->script().steps.size();
    return {writer.finish(), inner, std::move(script.script)};
}

Agent::Replayed Agent::run(const std::string& path) {
    Source source = load_harmless(path, engagement_.library, options_);
    engagement_.check_allowance();
    const Script& script = source.script;
    std::optional<std::string> account = options_.account;
    if (!account && script.account) account = script.account->name.expand({script.vars.begin(), script.vars.end()});
    if (take_ && (!take_->is_untouched() || account != account_)) close(false);
    account_ = account;

    Replayed replayed;
    replayed.result = take().replay(source, replayed.run);
    if (!script.app.empty() && script.app != engagement_.header(source.path).app) {
        replayed.notes.emplace_back("the script names another app or other arguments; it was played on this server's");
    }
    mend_.emplace(std::move(source), replayed.result);
    if (replayed.result.status == Status::failed) {
        replayed.notes.push_back(mend_->advice());
        replayed.rest = mend_->rest();
    }
    if (replayed.result.status == Status::interrupted && !engagement_.abandoned()) engagement_.check_allowance();
    return replayed;
}

void Agent::close(bool interrupted) {
    if (!take_) return;
    const bool has_failed = success_ == false;
    take_->end_run(interrupted || halted_ ? Status::interrupted
                   : has_failed           ? Status::failed
                                          : Status::passed,
                   has_failed ? "the agent gave the task up" : "");
    try {
        if (take_->script().steps.size() > steps_saved_) {
            const fs::path path = (mend_ ? mend_->source().path.parent_path() : "") / session_script;
            const Written script = written(path, "", false);
            const Version version = engagement_.library.store().add_version(path, script.text, script.files);
            log::warning("what was not saved is {}@{} in the store", version.script, version.number);
        }
    } catch (const std::exception& error) {
        log::warning("what was not saved cannot be kept: {}", scrubbed(error.what()));
    }
    take_.reset();
    mend_.reset();
    success_.reset();
    steps_saved_ = 0;
}

}  // namespace stillclick
