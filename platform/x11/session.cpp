#include "platform/session.hpp"

#include <set>

#include "base/errors.hpp"
#include "platform/atspi/atspi.hpp"
#include "platform/common/starting.hpp"
#include "platform/posix/bequest.hpp"
#include "platform/posix/process_table.hpp"
#include "platform/x11/app_environment.hpp"
#include "platform/x11/clipboard.hpp"
#include "platform/x11/hotkeys.hpp"
#include "platform/x11/input.hpp"
#include "platform/x11/input_method.hpp"
#include "platform/x11/sandbox.hpp"
#include "platform/x11/screen.hpp"
#include "platform/x11/tap.hpp"

namespace stillclick {
namespace x11 {
namespace {

/// The process whose window has the title.
int process_showing(const DisplayAddress& address, const Pattern& title) {
    Link link(address);
    Stack stack(link, [](int) { return true; });
    std::set<int> processes;
    const auto found = [&] {
        stack.update();
        for (const TopLevel& top : stack.shown()) {
            if (title.matches(top.window.title)) processes.insert(top.window.process);
        }
        return !processes.empty();
    };
    const posix::Limit limit{posix::now() + common::time_to_appear};
    while (!found() && !limit.reached()) link.wait_until([&] { return stack.stale(); }, limit);
    return common::the_one_showing(title, processes, address.name);
}

/// All that works one app. The members end from the last to the first, so the keyboard is put back while events can
/// still be read.
struct Controls {
    Controls(const DisplayAddress& address, const Ownership& ours, posix::Watchable& app,
             std::function<void()> before_text)
        : link(address),
          stack(link, ours),
          windows(link, stack),
          screen(link, stack, app, [this](xcb_window_t window) { windows.greet(window); }),
          clipboard(address, ours, windows),
          input(link, address, windows, std::move(before_text)) {}

    Link link;
    Stack stack;
    X11Windows windows;
    X11Screen screen;
    X11Clipboard clipboard;
    X11Input input;
};

class X11Session : public Session {
public:
    explicit X11Session(SessionOptions options) : options_(std::move(options)), environment_(current_environment()) {
        for (const std::string& name : options_.hidden_variables) environment_.erase(name);
        if (options_.display || options_.attach) {
            use_display(options_.display.value_or(value_of(environment_, "DISPLAY")));
        } else {
            sandbox_.emplace(options_, environment_);
            address_ = sandbox_->address();
            environment_ = sandbox_->environment();
        }
        if (!options_.hotkeys.empty()) hotkeys_.emplace(address_, options_.hotkeys);
    }

    std::filesystem::path home() const override { return value_of(environment_, "HOME"); }

    const Environment& environment() const override { return environment_; }

    Desktop start_in(const std::filesystem::path& folder, const std::vector<std::string>& command) override {
        controls_.reset();
        app_.reset();
        if (options_.attach) {
            app_ = std::make_unique<posix::Attached>(process_showing(address_, *options_.attach));
            pause_.emplace(environment_);
        } else {
            app_ = posix::start_named_program({.command = command,
                                               .environment = environment_,
                                               .folder = folder,
                                               .hold = sandbox_ ? sandbox_->hold() : -1});
        }
        const auto ours = [this](int process) {
            return (sandbox_ ? !sandbox_->furnishes(process) : app_->owns(process)) || is_allowed(process);
        };
        controls_.emplace(address_, ours, *app_, [this] {
            if (pause_) pause_->ensure();
        });
        widgets_ = open_atspi(value_of(environment_, "DBUS_SESSION_BUS_ADDRESS"));
        return {clock_,         controls_->screen,    controls_->input, *app_, &controls_->windows,
                widgets_.get(), &controls_->clipboard};
    }

    void run_if_killed(const std::vector<External>& commands) override {
        bequest_.reset();
        if (!commands.empty()) bequest_.emplace(commands, sandbox_ ? sandbox_->hold() : -1);
    }

    std::unique_ptr<InputTap> tap() override { return open_x11_tap(address_, environment_); }

    void end_app() override {
        if (app_) app_->end();
    }

    bool keep_saved_files(const std::filesystem::path& folder) override {
        end_app();
        return sandbox_ && posix::move_documents(sandbox_->home(), folder);
    }

private:
    bool is_allowed(int process) const {
        constexpr size_t longest_name = 15;  // that the kernel keeps
        return std::ranges::any_of(options_.allowed, [&](const std::string& program) {
            return !program.empty() && program.substr(0, longest_name) == posix::name_of(process);
        });
    }

    void use_display(const std::string& name) {
        if (name.empty()) throw MachineError("there is no display to find the app on: DISPLAY is not set");
        address_ = {name};
        const Connection can_be_opened(address_);
        environment_["DISPLAY"] = name;
        set_toolkit_options(environment_, options_.screen.scale);
        if (!options_.recording) turn_off_input_methods(environment_);
    }

    SessionOptions options_;
    Environment environment_;
    DisplayAddress address_;
    common::SteadyClock clock_;
    std::optional<Sandbox> sandbox_;
    std::optional<posix::Bequest> bequest_;
    std::unique_ptr<posix::Watchable> app_;
    std::unique_ptr<Widgets> widgets_;
    std::optional<InputMethodPause> pause_;
    std::optional<Hotkeys> hotkeys_;
    std::optional<Controls> controls_;
};

}  // namespace
}  // namespace x11

std::unique_ptr<Session> open_session(const SessionOptions& options) {
    return std::make_unique<x11::X11Session>(options);
}

}  // namespace stillclick
