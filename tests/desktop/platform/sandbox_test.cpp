#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <future>
#include <regex>

#include "base/errors.hpp"
#include "platform/posix/process_table.hpp"
#include "platform/x11/connection.hpp"
#include "rig.hpp"
#include "support/catch.hpp"
#include "support/hand.hpp"

using namespace stillclick;
using namespace stillclick::testing;
namespace fs = std::filesystem;

namespace {

std::string output_of(Desktop desktop) {
    while (!desktop.app.ended()) {
        desktop.screen.look();
        if (!desktop.screen.wait_for_change(in(patience))) break;
    }
    return desktop.app.output();
}

bool gone(int process) {
    const std::vector<std::string> status = lines_of("/proc/" + std::to_string(process) + "/stat");
    return status.empty() || status.front().find(") Z ") != std::string::npos;
}

}  // namespace

TEST_CASE("a sandbox has a home, a display and a bus of its own") {
    const Scratch temporary;
    const Exported environment({{"TMPDIR", temporary.path()},
                                {"WAYLAND_DISPLAY", "wayland-0"},
                                {"LC_ALL", "C"},
                                {"PASSWORD", "secret"},
                                {"KEPT", "kept"},
                                {"XDG_CONFIG_HOME", "/elsewhere"}});
    const auto session = open_session({.screen = {.size = {800, 600}}, .hidden_variables = {"PASSWORD"}});
    const auto shell = [&](const std::string& line) { return output_of(session->start({"sh", "-c", line})); };
    const fs::path folder = session->home().parent_path();
    CHECK(folder.parent_path() == temporary.path());
    CHECK(std::regex_match(folder.filename().string(), std::regex(R"(stillclick-\d{6})")));
    CHECK(fs::status(folder).permissions() == fs::perms::owner_all);
    CHECK(shell("echo $XDG_CONFIG_HOME $WAYLAND_DISPLAY $PASSWORD $KEPT $(locale charmap)") ==
          (session->home() / ".config kept UTF-8\n").string());
    CHECK(shell("xdpyinfo | grep -c '800x600 pixels'") == "1\n");
    CHECK(shell("dbus-send --print-reply --dest=org.a11y.Bus /org/a11y/bus org.a11y.Bus.GetAddress | grep -c unix:") ==
          "1\n");

    const std::string display = shell("printf $DISPLAY");
    CHECK_THROWS_AS(x11::Connection({display}), MachineError);
    CHECK_THROWS_AS(x11::Connection({display, std::string(16, 'x')}), MachineError);
    CHECK(shell("grep -c \":$(printf %04X $((6000 + ${DISPLAY#:}))) 0*:0000 0A\" /proc/net/tcp") == "0\n");
}

TEST_CASE(
    "no process or file is left after any ending, even of an app that daemonises, ignores SIGTERM or is stopped") {
    const bool killed = GENERATE(false, true);
    const Scratch temporary;
    const Scratch signs;
    const Exported environment(testing::Variables{{"TMPDIR", temporary.path()}});
    const pid_t player = fork();
    if (player == 0) {
        {
            const auto session = open_session({});
            const char* const stubborn = R"(trap '' TERM; (setsid sleep 600 & echo $! > "$0"); mktemp; kill -STOP $$)";
            const Desktop desktop = session->start({"sh", "-c", stubborn, signs / "daemon"});
            eventually([&] { return !desktop.app.output().empty(); });
            if (desktop.app.owns(std::stoi(lines_of(signs / "daemon").at(0)))) raise(SIGSTOP);
        }
        _exit(0);
    }
    waitpid(player, nullptr, WUNTRACED);
    const std::vector<int> processes = posix::descendants_of(player);
    CHECK(std::ranges::count(processes, std::stoi(lines_of(signs / "daemon").at(0))) == 1);
    CHECK_FALSE(fs::is_empty(temporary.path()));
    kill(player, killed ? SIGKILL : SIGCONT);
    waitpid(player, nullptr, 0);
    const auto clean = [&] { return std::ranges::all_of(processes, gone) && fs::is_empty(temporary.path()); };
    CHECK((killed ? eventually(clean) : clean()));
}

TEST_CASE("documents are kept, without settings and never over another file") {
    const Scratch kept;
    const auto session = open_session({});
    output_of(session->start({"sh", "-c", "cd; echo x > .history; echo x > .cache/thumbnail"}));
    CHECK_FALSE(session->keep_saved_files(kept / "saved"));
    CHECK(fs::is_empty(kept.path()));

    std::ofstream(kept / "note.txt") << "old\n";
    output_of(session->start({"sh", "-c", "cd; mkdir Letters; echo new > note.txt; echo dear > Letters/one"}));
    CHECK(session->keep_saved_files(kept.path()));
    CHECK(lines_of(kept / "note.txt") == Events{"old"});
    CHECK(lines_of(kept / "note-2.txt") == Events{"new"});
    CHECK(lines_of(kept / "Letters/one") == Events{"dear"});
}

TEST_CASE("sandboxes live side by side on threads") {
    const auto home_of_app = [] {
        const auto session = open_session({});
        return std::pair(session->home().string(), output_of(session->start({"sh", "-c", "printf $HOME"})));
    };
    std::array runs{std::async(std::launch::async, home_of_app), std::async(std::launch::async, home_of_app),
                    std::async(std::launch::async, home_of_app)};
    for (auto& run : runs) {
        const auto [home, seen] = run.get();
        CHECK(seen == home);
        CHECK_FALSE(fs::exists(home));
    }
}

TEST_CASE("a person works a visible sandbox with their own layout, and its windows lie as in a replay") {
    const ScreenSetup screen{.size = {800, 600}};
    Fixture form("form_gtk3");
    const Window replayed = Rig(Place::sandbox).open(form.command(), {.screen = screen});

    Rig rig(Place::bare_display);
    rig.desk().call({"xdotool", "key", "Shift_L"});
    rig.desk().call({"setxkbmap", "de"});
    form.reset();
    const Window window = rig.open(form.command(), {.visible = true, .recording = true, .screen = screen});
    CHECK(window.box == replayed.box);
    CHECK(window.outer == replayed.outer);
    // With no window manager, the sandbox lies in the desk's corner.
    Hand hand(rig.desk(), 50ms);
    hand.click(form.place("Name"));
    hand.type("zß@");
    form.wait_for("name zß@");
    const Point title_bar(centre(window.outer).x, window.outer.y + 8);
    const Point shift(60, 40);
    hand.drag(title_bar, title_bar + shift);
    const Rect moved = first_window(rig.until("the move", [&](const Scene& scene) {
                           return first_window(scene)->box == window.box + shift;
                       }))->outer;
    hand.click(Point(moved.br().x - 10, moved.y + 9));
    rig.until("the end", [&](const Scene&) { return rig.desktop().app.ended().has_value(); });
}

TEST_CASE("every toolkit draws larger at a larger scale") {
    const std::string toolkit = GENERATE("gtk3", "gtk4", "qt", "tk");
    CAPTURE(toolkit);
    const auto width_at = [&](double scale) {
        const Fixture form("form_" + toolkit);
        return Rig(Place::sandbox).open(form.command(), {.screen = {.scale = scale}}).box.width;
    };
    const double plain = width_at(1);
    for (const double scale : {1.5, 2.0}) CHECK(std::abs(width_at(scale) / plain / scale - 1) < 0.2);
}

TEST_CASE("what the machine lacks is named") {
    const auto complaint = [](const SessionOptions& options, const testing::Variables& variables) -> std::string {
        const Exported environment(variables);
        try {
            open_session(options);
        } catch (const MachineError& error) {
            return error.what();
        }
        return "none";
    };
    CHECK(complaint({}, {{"PATH", "/nowhere"}}).ends_with("install the package xvfb"));
    CHECK(complaint({.visible = true}, {{"DISPLAY", ""}}).starts_with("there is no desktop"));
    CHECK(complaint({.display = "nonsense"}, {}) == "cannot open the display 'nonsense'");
}
