#include "app/cli/command.hpp"
#include "app/cli/remote_options.hpp"
#include "app/mcp/server.hpp"
#include "app/runner/selection.hpp"
#include "base/text.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

class McpCommand : public Command {
public:
    Help help() const override {
        return {"mcp", "Let an AI agent work an app behind the guards, and keep its work as a script",
                "stillclick mcp [OPTIONS] -- APP ARGS..."};
    }

    std::vector<Option> options() override {
        return {{"--account", "NAME", "Act only while the app shows this account", &options_.account},
                {"--sign-in", "", "With --account: allow any action until the account first shows", &options_.sign_in},
                {"--secret", "NAME", "Offer this variable as a secret; may be repeated", &options_.secrets},
                {"--max-actions", "N", "Refuse actions after N (50)", &most_actions_},
                {"--allow-keys", "CHORD", "Allow this chord too, such as alt+f; may be repeated", &chords_},
                {"--timeout", "TIME", "The deadline of each action and check (5s)", &timeout_},
                {"--display", ":N", "Use this X display and not a sandbox", &options_.session.display},
                {"--attach", "TITLE", "Use the running app with this window title", &attach_},
                remote_.address(),
                remote_.authority(),
                remote_.unencrypted(),
                {"--headed", "", "Show the sandbox, or the remote screen, in a window", &options_.session.visible},
                {"--folder", "DIR", "Start the app in this folder", &options_.folder},
                {"--screen", "WxH", "The size of the sandbox's screen (1920x1080)", &screen_},
                store_option()};
    }

    void take_rest(const std::vector<std::string>& words) override { options_.app = words; }

    Ending run() override {
        const bool is_local =
            !options_.app.empty() || options_.session.display || attach_ || options_.folder || screen_;
        options_.session.remote = remote_.remote(is_local);
        if (!options_.session.remote && options_.app.empty() != attach_.has_value()) {
            throw UsageError("name the app either after --, as in `mcp -- mousepad`, or with --attach TITLE");
        }
        if (options_.account && normalised(*options_.account).empty()) throw UsageError("--account needs a name");
        for (const std::string& name : options_.secrets) {
            check_settable(name.substr(0, name.find('=')));
            if (name.find('=') != std::string::npos || value_of(current_environment(), name).empty()) {
                throw UsageError("--secret takes the name of a variable that is set in the environment");
            }
        }
        if (attach_) options_.header.attach = Pattern::parse(*attach_);
        if (screen_) options_.header.screen.size = parse_screen_size(*screen_);
        if (timeout_) options_.timeout = parse_duration(*timeout_);
        if (most_actions_) options_.most_actions = parse_count("--max-actions", *most_actions_, 0, limits::count);
        for (const std::string& chord : chords_) options_.chords.push_back(Chord::parse(chord));
        Library library(store_file());
        catch_stop_signals();
        return serve_agent(options_, library, STILLCLICK_VERSION);
    }

private:
    AgentOptions options_;
    RemoteOptions remote_;
    std::optional<std::string> attach_, screen_, timeout_, most_actions_;
    std::vector<std::string> chords_;
};

}  // namespace

std::unique_ptr<Command> mcp_command() { return std::make_unique<McpCommand>(); }

}  // namespace stillclick
