#include <charconv>
#include <iostream>
#include <sstream>

#include "app/cli/command.hpp"
#include "app/cli/remote_options.hpp"
#include "app/runner/launch.hpp"
#include "app/runner/recording.hpp"
#include "base/text.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

class RecordCommand : public Command {
public:
    Help help() const override {
        return {"record", "Do a task once in an app, and save it as a script",
                "stillclick record flow.yaml [OPTIONS] -- APP ARGS..."};
    }

    std::vector<Option> options() override {
        return {{"SCRIPT", "", "The script to write, such as flow.yaml", &path_},
                {"--account", "NAME", "Replay only while the app shows this account", &account_},
                {"--name", "TEXT", "What the script does, for reports", &name_},
                {"--display", ":N", "Use this X display and not a sandbox", &display_},
                {"--attach", "TITLE", "Use the running app with this window title", &attach_},
                remote_.address(),
                remote_.authority(),
                remote_.unencrypted(),
                {"--area", "X,Y,W,H", "With --vnc: use only this part of the screen", &area_},
                {"--folder", "DIR", "Start the app in this folder", &folder_},
                {"--home", "DIR", "Start from this saved HOME", &home_},
                {"--screen", "WxH", "The size of the sandbox's screen (1920x1080)", &screen_},
                {"--from", "N", "Play the script up to step N, and record anew from there", &from_},
                {"--to", "M", "With --from: keep the steps after step M", &to_},
                {"--var", "K=V", "With --from: a value for a variable", &assignments_},
                store_option()};
    }

    void take_rest(const std::vector<std::string>& words) override { app_ = words; }

    Ending run() override {
        if (!has_script_ending(*path_)) throw UsageError("a script's name ends in .yaml or .yml, unlike " + *path_);
        if (!from_ && (to_ || !assignments_.empty())) throw UsageError("--to and --var go with --from");
        if (from_ && (!app_.empty() || attach_ || account_ || name_ || folder_ || home_ || screen_ || area_)) {
            throw UsageError("with --from the script keeps its header, which names its app, account and screen");
        }
        const auto remote = remote_.remote(!app_.empty() || display_ || attach_ || folder_ || home_ || screen_);
        if (area_ && !remote) throw UsageError("--area goes with --vnc");
        if (!from_ && !remote && app_.empty() != attach_.has_value()) {
            throw UsageError(
                "name the app either after --, as in `record flow.yaml -- mousepad`, or with --attach TITLE");
        }
        if (account_ && normalised(*account_).empty()) throw UsageError("--account needs a name");
        Library library(store_file());
        catch_stop_signals();
        make_recording({*path_, header(), account_, display_, stretch(), remote}, library, std::cout);
        return Ending::passed;
    }

private:
    static size_t step_number(const std::string& text, size_t least) {
        size_t number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error == std::errc() && end == text.data() + text.size() && number >= least) return number;
        throw UsageError("\"" + text + "\" should be the number of a step, counted from 1");
    }

    static Rect parse_area(const std::string& text) {
        std::istringstream in(text);
        Rect area;
        std::string commas(3, ' ');
        in >> area.x >> commas[0] >> area.y >> commas[1] >> area.width >> commas[2] >> area.height;
        if (!in.fail() && in.eof() && commas == ",,," && area.x >= 0 && area.y >= 0 && !area.empty()) return area;
        throw UsageError("--area takes x, y, width and height, as in 0,30,1280,770");
    }

    std::optional<Stretch> stretch() const {
        if (!from_) return {};
        return Stretch{step_number(*from_, 1), to_ ? std::optional(step_number(*to_, 0)) : std::nullopt,
                       parse_assignments(assignments_)};
    }

    Script header() const {
        Script script{.name = name_.value_or(""), .app = portable_command(app_, *path_)};
        if (attach_) script.attach = Pattern::parse(*attach_);
        if (folder_) script.folder = portable_path(*folder_, *path_);
        if (home_) script.home = portable_path(*home_, *path_);
        if (screen_) script.screen.size = parse_screen_size(*screen_);
        if (area_) script.screen.area = parse_area(*area_);
        return script;
    }

    std::optional<std::string> path_, account_, name_, display_, attach_, folder_, home_, screen_, area_, from_, to_;
    RemoteOptions remote_;
    std::vector<std::string> app_, assignments_;
};

}  // namespace

std::unique_ptr<Command> record_command() { return std::make_unique<RecordCommand>(); }

}  // namespace stillclick
