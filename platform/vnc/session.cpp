#include "platform/posix/bequest.hpp"
#include "platform/remote.hpp"
#include "platform/vnc/library.hpp"
#include "platform/vnc/screen.hpp"

namespace stillclick {
namespace vnc {
namespace {

/// All that the remote screen shows. Nothing is known of its programs.
class RemoteApp : public App {
public:
    std::optional<std::string> ended() override { return {}; }
    bool owns(int /*process*/) override { return true; }
    std::string output() override { return {}; }
};

/// All that works one connection.
struct Console {
    Console(const SessionOptions& options, const Environment& environment)
        : client(*options.remote, environment), input(client, options.screen.area) {
        if (options.visible) {
            viewer.emplace("stillclick: " + options.remote->address, input.area().size(), environment);
            steering.emplace(*viewer, input, options.hotkeys);
        }
        screen.emplace(client, input, viewer ? &*viewer : nullptr, steering ? &*steering : nullptr);
    }

    Client client;
    VncInput input;
    std::optional<Viewer> viewer;
    std::optional<Steering> steering;
    std::optional<VncScreen> screen;
};

class VncSession : public Session {
public:
    explicit VncSession(SessionOptions options) : options_(std::move(options)), environment_(current_environment()) {
        // These are better found out before a script's setup has run.
        Endpoint::parse(options_.remote->address);
        find_function("vnc_connection_new");
        for (const std::string& name : options_.hidden_variables) environment_.erase(name);
    }

    std::filesystem::path home() const override { return value_of(environment_, "HOME"); }

    const Environment& environment() const override { return environment_; }

    Desktop start_in(const std::filesystem::path& /*folder*/, const std::vector<std::string>& /*command*/) override {
        console_.emplace(options_, current_environment());
        return {clock_, *console_->screen, console_->input, app_};
    }

    void end_app() override {}

    void run_if_killed(const std::vector<External>& commands) override {
        bequest_.reset();
        if (!commands.empty()) bequest_.emplace(commands, -1);
    }

    std::unique_ptr<InputTap> tap() override { return console_.value().steering.value().tap(); }

    bool keep_saved_files(const std::filesystem::path& /*folder*/) override { return false; }

private:
    SessionOptions options_;
    Environment environment_;
    common::SteadyClock clock_;
    RemoteApp app_;
    std::optional<posix::Bequest> bequest_;
    std::optional<Console> console_;
};

}  // namespace
}  // namespace vnc

std::unique_ptr<Session> open_remote_session(const SessionOptions& options) {
    return std::make_unique<vnc::VncSession>(options);
}

}  // namespace stillclick
