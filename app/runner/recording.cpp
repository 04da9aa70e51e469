#include "app/runner/recording.hpp"

#include <fmt/format.h>

#include <ostream>
#include <utility>

#include <algorithm>
#include "app/runner/attendance.hpp"
#include "app/runner/launch.hpp"
#include "app/runner/script_writer.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "recorder/hotkeys.hpp"
#include "recorder/record.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

/// Prints each step when it is added, and again when it changes, as text does while it is typed.
class StepPrinter {
public:
    StepPrinter(std::ostream& out, size_t first) : out_(out), first_(first) {}

    void show(const std::vector<Step>& steps) {
        shown_.resize(steps.size());
        for (size_t index = 0; index < steps.size(); ++index) {
            const std::string line = printable(describe(steps[index].action));
            if (std::exchange(shown_[index], line) != line) out_ << fmt::format("  {:>3}  {}\n", index + first_, line);
        }
        out_.flush();
    }

private:
    std::ostream& out_;
    size_t first_;
    std::vector<std::string> shown_;
};

/// `flow.saved`, or the first of `flow.saved-2`, ... that does not exist.
fs::path new_folder_for_documents(const fs::path& script) {
    fs::path folder = fs::path(script).replace_extension(".saved");
    for (int number = 2; fs::exists(folder); ++number) folder.replace_extension(fmt::format(".saved-{}", number));
    return folder;
}

void keep_documents(Session& session, const fs::path& script, std::ostream& out) {
    const fs::path folder = new_folder_for_documents(script);
    if (session.keep_saved_files(folder))
        out << "The files that you saved in the sandbox are in " << folder.string() << "\n";
}

void announce(const std::string& path, std::ostream& out) {
    out << fmt::format(
               "Recording {}. To finish, press Ctrl+C here or close the app.\n"
               "{} adds a check on what is under the pointer, and {} pauses.\n",
               path, check_hotkey.spelled(), pause_hotkey.spelled())
        << std::flush;
}

void finish(const Script& script, const std::string& text, const RecordingOptions& options, ScriptWriter& writer,
            std::ostream& out) {
    const std::string path = options.path.string();
    if (script.steps.empty() && fs::exists(options.path)) {
        out << "Nothing was recorded, so " << path << " is as it was.\n";
        return;
    }
    writer.write(text, {});
    const Version version = writer.finish();
    out << fmt::format("Saved {} with {} {}step{}, as version {}.\n", path, script.steps.size(),
                       options.stretch ? "new " : "", script.steps.size() == 1 ? "" : "s", version.number);
    if (const auto& old = writer.replaced(); old && *old != version) {
        out << fmt::format("What was there before is version {} in the store.\n", old->number);
    }
    if (!script.secrets.empty()) {
        out << fmt::format("Secret text was not saved. To replay, set in the environment: {}\n",
                           fmt::join(script.secrets, ", "));
    }
    const auto is_check = [](const Step& step) {
        return !step.then.empty() || std::holds_alternative<Expect>(step.action);
    };
    if (!script.steps.empty() && !is_check(script.steps.back())) {
        out << (std::ranges::any_of(script.steps, is_check) ? "Nothing checks what the last step did"
                                                            : "Nothing is checked")
            << ", so a replay passes whatever comes of it. Add an `expect`, for instance on a file that the app "
               "saves.\n";
    }
    if (options.account && !script.account) {
        log::warning("the app never showed the account \"{}\", so a replay will not check it", *options.account);
    }
}

}  // namespace

void make_recording(const RecordingOptions& options, Library& library, std::ostream& out) {
    const std::string path = options.path.string();
    // Whatever would keep the script from being saved is found before the person has done any work.
    read_script(write_script(options.header), path);
    std::optional<Retake> retake;
    if (options.stretch) retake.emplace(options.path, *options.stretch, library);
    const auto text_of = [&](const Script& script) {
        return retake ? retake->text_with(script.steps) : write_script(script);
    };
    check_writable(options.path);
    ScriptWriter writer(library.store(), options.path);

    const Script& header = retake ? retake->script() : options.header;
    SessionOptions wanted{.attach = header.attach,
                          .display = options.display,
                          .visible = true,
                          .recording = true,
                          .remote = options.remote,
                          .documents = fs::absolute(new_folder_for_documents(options.path))};
    if (retake) wanted.hidden_variables = retake->secrets();
    if (retake) wanted = with_emergency_stop(wanted);
    wanted.hotkeys.insert(wanted.hotkeys.end(), {{pause_hotkey}, {check_hotkey}});
    const Launch launch(header, options.path, wanted);
    if (!retake) launch.furnish_home({});
    Session& session = launch.session();
    StepPrinter printer(out, options.stretch ? options.stretch->from : 1);
    const RecordOptions recording{
        .header = options.header,
        .stem = options.path.stem().string(),
        .account = options.account,
        .home = options.remote ? "" : session.home().string(),
        .folder = std::filesystem::weakly_canonical(std::filesystem::absolute(options.path)).parent_path().string(),
        .on_ready = [&] { announce(path, out); },
        .on_progress =
            [&](const Script& script, const Files& files) {
                writer.write(text_of(script), retake ? retake->merged(files) : files);
                printer.show(script.steps);
            },
        .secrets = retake ? retake->secret_values() : Variables{}};
    const auto record_on = [&](Desktop desktop) {
        const Script script = record(desktop, *session.tap(), recording);
        finish(script, text_of(script), options, writer, out);
    };
    try {
        retake ? retake->run(launch, wanted, record_on) : record_on(launch.start({}));
    } catch (const std::exception&) {
        keep_documents(session, options.path, out);
        throw;
    }
    keep_documents(session, options.path, out);
}

}  // namespace stillclick
