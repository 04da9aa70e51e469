#include "app/runner/launch.hpp"

#include "app/runner/saved_home.hpp"
#include "base/errors.hpp"
#include "base/log.hpp"
#include "perception/elements/framed_screen.hpp"
#include "platform/host.hpp"
#include "platform/remote.hpp"
#include "schema/walk.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

fs::path folder_of(const fs::path& script) { return fs::weakly_canonical(fs::absolute(script).parent_path()); }

bool is_dotted(const fs::path& word) { return !word.empty() && (*word.begin() == "." || *word.begin() == ".."); }

/// A bare word that happens to name a folder is left alone: it may be a subcommand, or the module of `python3 -m`.
bool names_file(const std::string& word, const fs::path& folder, bool is_program) {
    if (word.empty() || fs::path(word).has_root_path()) return false;
    if (is_program) return fs::path(word).has_parent_path();
    std::error_code ignored;
    const fs::file_status status = fs::status(folder / word, ignored);
    return is_dotted(word) || fs::is_regular_file(status) || (fs::exists(status) && fs::path(word).has_parent_path());
}

/// The words, with each path from the folder rewritten; in `--option=PATH` too.
std::vector<std::string> with_paths(std::vector<std::string> words, const fs::path& folder,
                                    const std::function<std::string(const fs::path&)>& rewrite) {
    for (std::string& word : words) {
        const size_t start = word.starts_with('-') ? word.find('=') + 1 : 0;
        const std::string value = word.substr(start);
        if (!names_file(value, folder, &word == words.data())) continue;
        word = word.substr(0, start) + rewrite((folder / value).lexically_normal());
    }
    return words;
}

/// With slashes, which every system reads.
std::string from_script(const fs::path& path, const fs::path& script) {
    const fs::path relative = fs::absolute(path).lexically_normal().lexically_relative(folder_of(script));
    if (relative.empty()) return fs::absolute(path).generic_string();  // on another drive
    return (is_dotted(relative) ? relative : "." / relative).generic_string();
}

std::vector<std::string> expanded(const std::vector<Template>& command, const Variables& values) {
    std::vector<std::string> words;
    words.reserve(command.size());
    for (const Template& word : command) words.push_back(word.expand(values));
    return words;
}

/// The titles that the script names, as far as their variables have values yet.
std::vector<Pattern> titles_in(const Script& script, Variables values) {
    std::vector<Pattern> titles;
    const auto has_value = [&](const std::string& name) { return values.contains(name); };
    const auto add = [&](const Pattern& title) {
        if (!std::ranges::all_of(title.variables(), has_value)) return;
        if (const Pattern bound = title.bound(values); std::ranges::count(titles, bound) == 0) titles.push_back(bound);
    };
    const auto add_from = [&](const std::vector<Check>& checks) {
        for (const Check& check : checks) {
            if (const auto* open = std::get_if<WindowOpen>(&check)) add(open->title);
            if (const auto* closed = std::get_if<WindowClosed>(&check)) add(closed->title);
        }
    };
    if (script.account && script.account->place) {
        values["account"] = script.account->name.expand(values);
        std::visit([&](const auto& place) { add_from({place}); }, *script.account->place);
    }
    for (const Interruption& interruption : script.interruptions) add_from(interruption.when);
    const Walker walker{.step = [&](const Step& step) {
        if (step.window) add(*step.window);
        for (const auto* checks : {&step.context, &step.then, &step.when}) add_from(*checks);
        if (const auto* expect = std::get_if<Expect>(&step.action)) add_from(expect->checks);
    }};
    walk(script, walker);
    for (const auto& [path, flow] : script.flows) walk(Script{.steps = flow.steps}, walker);
    return titles;
}

}  // namespace

std::vector<Template> portable_command(const std::vector<std::string>& words, const fs::path& script) {
    const auto rewrite = [&](const fs::path& path) { return from_script(path, script); };
    std::vector<Template> command;
    for (const std::string& word : with_paths(words, fs::current_path(), rewrite)) {
        command.push_back(Template::literal(word));
    }
    return command;
}

Template portable_path(const fs::path& typed, const fs::path& script) {
    return Template::literal(typed.is_absolute() ? typed.string() : from_script(typed, script));
}

std::vector<std::string> app_command(const Script& script, const fs::path& path, const Variables& values) {
    return with_paths(expanded(script.app, values), folder_of(path),
                      [](const fs::path& whole) { return whole.string(); });
}

Launch::Launch(const Script& script, const fs::path& path, SessionOptions options)
    : script_(script),
      path_(fs::absolute(path)),
      attached_(options.attach || options.remote),
      sandboxed_(has_sandbox() && !options.display) {
    options.screen = script.screen;
    options.allowed = script.allow;
    options.hidden_variables.emplace_back(remote_password_variable);
    if (options.remote && !script.app.empty()) log::warning("over VNC no app is started; it has to be running there");
    session_ = options.remote ? open_remote_session(options) : open_session(options);
}

void Launch::furnish_home(const Variables& values) const {
    if (!script_.home) return;
    if (attached_ || !sandboxed_)
        throw UsageError("a saved HOME needs a sandbox, so it goes with neither --display, --vnc nor attaching");
    restore_home((beside() / script_.home->expand(values)).lexically_normal(), session_->home());
}

Desktop Launch::start(const Variables& values) const {
    if (attached_) {
        const Desktop desktop = session_->start({});
        if (desktop.screen.lists_windows()) return desktop;
        framed_ = std::make_unique<FramedScreen>(desktop.screen, titles_in(script_, values));
        return {desktop.clock,   *framed_,        desktop.input,    desktop.app,
                desktop.windows, desktop.widgets, desktop.clipboard};
    }
    const fs::path folder = script_.folder ? beside() / script_.folder->expand(values)
                            : sandboxed_   ? session_->home()
                                           : beside();
    return session_->start_in(folder, app_command(script_, path_, values));
}

External Launch::external(const std::vector<Template>& command, const Variables& values) const {
    return {expanded(command, values), session_->environment(), beside()};
}

/// A version from the store may have outlived its folder.
fs::path Launch::beside() const { return fs::exists(folder_of(path_)) ? folder_of(path_) : fs::current_path(); }

}  // namespace stillclick
