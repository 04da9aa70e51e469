#include "platform/session.hpp"

#include "base/text.hpp"
#include "platform/common/starting.hpp"
#include "platform/win32/clipboard.hpp"
#include "platform/win32/hotkeys.hpp"
#include "platform/win32/input.hpp"
#include "platform/win32/msaa.hpp"
#include "platform/win32/processes.hpp"
#include "platform/win32/program.hpp"
#include "platform/win32/screen.hpp"
#include "platform/win32/tap.hpp"
#include "platform/win32/windows.hpp"

namespace stillclick {
namespace win32 {
namespace {

/// The process whose window has the title. If that is minimised, it is brought back.
int process_showing(const Pattern& title) {
    std::vector<HWND> windows;
    const auto found = [&] {
        windows = top_level_windows();
        std::erase_if(windows, [&](HWND window) { return !is_present(window) || !title.matches(title_of(window)); });
        return !windows.empty();
    };
    keep_trying(found, 20ms, {now() + time_to_appear});
    std::set<int> processes;
    for (HWND window : windows) processes.insert(process_of(window));
    const int process = the_one_showing(title, processes, "the desktop");
    if (IsIconic(windows.front())) ShowWindowAsync(windows.front(), SW_RESTORE);
    return process;
}

/// All that works one app.
struct Controls {
    Controls(const Ownership& ours, App& app) : gate(ours), screen(ours, app, gate), input(gate), clipboard(ours) {}

    Gate gate;
    Win32Screen screen;
    Win32Input input;
    Win32Windows windows;
    Win32Clipboard clipboard;
    Msaa widgets;
};

class Win32Session : public Session {
public:
    explicit Win32Session(SessionOptions options) : options_(std::move(options)), environment_(current_environment()) {
        if (options_.display) throw UsageError("Windows has no X display, so leave out --display");
        require_input_desktop();
        for (const std::string& name : options_.hidden_variables) environment_.erase(name);
        if (!options_.hotkeys.empty()) hotkeys_.emplace(options_.hotkeys);
        // Or each wait would last at least 16 ms.
        timeBeginPeriod(1);
    }

    ~Win32Session() override { timeEndPeriod(1); }

    std::filesystem::path home() const override { return value_of(environment_, "USERPROFILE"); }

    const Environment& environment() const override { return environment_; }

    Desktop start_in(const std::filesystem::path& folder, const std::vector<std::string>& command) override {
        controls_.reset();
        app_.reset();
        if (options_.attach) {
            app_ = std::make_unique<Attached>(process_showing(*options_.attach));
        } else {
            app_ = std::make_unique<Program>(External{command, environment_, folder}, false);
        }
        Controls& made =
            controls_.emplace([this](int process) { return app_->owns(process) || is_allowed(process); }, *app_);
        return {clock_, made.screen, made.input, *app_, &made.windows, &made.widgets, &made.clipboard};
    }

    /// Nothing of a process runs once Windows has killed it.
    void run_if_killed(const std::vector<External>& /*commands*/) override {}

    std::unique_ptr<InputTap> tap() override { return open_tap(); }

    void end_app() override {
        if (app_) app_->end();
    }

    bool keep_saved_files(const std::filesystem::path& /*folder*/) override {
        end_app();
        return false;
    }

private:
    bool is_allowed(int process) const {
        const std::string program = options_.allowed.empty() ? "" : lowered(program_of(process));
        return !program.empty() && std::ranges::any_of(options_.allowed, [&](const std::string& name) {
            return lowered(name) == program || lowered(name) == program + ".exe";
        });
    }

    SessionOptions options_;
    Environment environment_;
    SteadyClock clock_;
    std::unique_ptr<Endable> app_;
    std::optional<Hotkeys> hotkeys_;
    std::optional<Controls> controls_;
};

}  // namespace
}  // namespace win32

std::unique_ptr<Session> open_session(const SessionOptions& options) {
    return std::make_unique<win32::Win32Session>(options);
}

}  // namespace stillclick
