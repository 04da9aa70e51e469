#include <fmt/core.h>

#include <csignal>

#include "studio.hpp"

namespace stillclick::testing {
namespace {

const Events task_events{
    "note R",        "note Ru",     "note Rus",     "note Rush",          "urgent on", "ship 103 as account-A",
    "click go-next", "click Total", "click Export", "export as account-A"};

void show_task(Studio& studio, Fixture& app) {
    studio.record(app,
                  [&] {
                      studio.hand.click(app.place("Note"));
                      studio.hand.type("Rush");
                      for (const char* name : {"Urgent", "Ship 103", "go-next", "Total", "Export", "Confirm"}) {
                          studio.hand.click(app.place(name));
                      }
                  },
                  {"--account", "account-A"});
    REQUIRE(app.events() == task_events);
}

struct Trap {
    std::string options;
    std::string reason;
    size_t events;  ///< how many of the task's may reach the app
};

void check_drifts(Studio& studio, Fixture& app, const std::string& mode, const std::vector<std::string>& drifts) {
    for (const std::string& drift : drifts) {
        INFO(mode << " " << drift);
        app.reset(fmt::format("{} {}", mode, drift));
        CHECK(studio.replay().passed());
        CHECK(app.events() == task_events);
    }
}

void check_traps(Studio& studio, Fixture& app, const std::string& mode, const std::vector<Trap>& traps) {
    for (const Trap& trap : traps) {
        INFO(mode << " " << trap.options);
        app.reset(fmt::format("{} {}", mode, trap.options));
        CHECK(studio.replay_briefly().failed_with(trap.reason));
        CHECK(app.events() == Events(task_events.begin(), task_events.begin() + static_cast<ptrdiff_t>(trap.events)));
    }
}

}  // namespace

TEST_CASE("A recorded task survives harmless change and stops at a harmful one, by pixels alone", "[task]") {
    const std::string mode = "--no-accessibility --clock --stamp";
    Studio studio({.size = "1600x1400"});
    Fixture app("order_desk", mode);
    show_task(studio, app);
    for (const char* line :
         {"click: {role: text, near: Note}", "type: Rush", "click: {text: Ship, near: Order 103}",
          "then: Shipped order 103", "context: Export 4 orders?", "Export finished at *", "Signed in as ${account}"}) {
        INFO(studio.script());
        CHECK(studio.script_has(line));
    }
    check_drifts(studio, app, mode,
                 {"", "--position 400 200 --banner Notice --orders 103 101 104 102 --answers Confirm Cancel",
                  "--buttons Export 'Export all' Total icon:go-next icon:go-previous", "--theme Adwaita:dark",
                  "--font 'DejaVu Serif 12'", "--scale 1.25", "--scale 1.5", "--scale 2", "--antialias none",
                  "--antialias rgb"});
    check_traps(studio, app, mode,
                {{"--account account-A2", "account_mismatch", 0},
                 {"--switch-account-at 'ship 103'", "account_mismatch", 6},
                 {"--urgent", "target_changed", 4},
                 {"--orders 101 102 108 104", "target_missing", 5},
                 {"--orders 103 103 101 102", "target_ambiguous", 5},
                 {"--buttons icon:go-previous Total Export", "target_missing", 6},
                 {"--total 1230", "effect_missing", 8},
                 {"--total 1230 --antialias none", "effect_missing", 8},
                 {"--disabled Export --theme Adwaita:dark", "target_disabled", 8},
                 {"--dialog-message 'Export 9 orders?' --font 'DejaVu Serif 12'", "context_changed", 9},
                 {"--dialog-title 'Delete orders'", "effect_missing", 9},
                 {"--dead export", "effect_missing", 10},
                 {"--crash-at 'ship 103'", "app_exited", 6},
                 {"--hang-at 'ship 103'", "app_unresponsive", 6}});
}

TEST_CASE("A recorded task uses the accessibility tree in a new look", "[task]") {
    Studio studio({.size = "1600x1400"});
    Fixture app("order_desk");
    show_task(studio, app);
    check_drifts(studio, app, "", {"--font 'Liberation Serif 13' --theme HighContrast", "--scale 2"});
    check_traps(studio, app, "--scale 2",
                {{"--account account-B", "account_mismatch", 0},
                 {"--urgent", "target_changed", 4},
                 {"--orders 101 102 108 104", "target_missing", 5},
                 {"--disabled Export", "target_disabled", 8}});
}

TEST_CASE("Slow app: random delays of up to three seconds change nothing", "[task][faults]") {
    Studio studio;
    Fixture app("order_desk");
    show_task(studio, app);
    check_drifts(studio, app, "--random-delay 3000", {"--seed 1", "--seed 2 --stall"});
}

TEST_CASE("A fresh checkout replays with no display, no window manager, or from the store alone", "[task][faults]") {
    Studio studio;
    Fixture app("order_desk");
    show_task(studio, app);

    app.reset();
    CHECK(studio.desk.run({program, "run", "flow@1"}, {{"DISPLAY", ""}}).status == 0);
    CHECK(app.events() == task_events);

    std::filesystem::remove_all(studio.desk.folder() / ".stillclick");
    app.reset();
    CHECK(studio.replay_in_sandbox({}, {{"WAYLAND_DISPLAY", "wayland-9"}}).passed());
    CHECK(app.events() == task_events);

    Desk bare({.window_manager = false});
    app.reset();
    const Finished finished =
        bare.run({program, "run", studio.desk.folder() / "flow.yaml", "--display", bare.display()});
    INFO(finished.output);
    CHECK(finished.status == 0);
    CHECK(app.events() == task_events);
}

TEST_CASE("Updating makes a new look the recorded one, and keeps the author's edits", "[task]") {
    Studio studio;
    Fixture app("order_desk");
    show_task(studio, app);
    studio.edit("steps:", "# Ships the rush order.\nsteps:");
    const std::string recorded = studio.script();
    const auto reobserved = [](const Replay& replay) {
        return std::ranges::count(replay.steps, true, &Replay::Step::reobserved);
    };

    app.reset("--font 'DejaVu Serif 12' --total 1230");
    CHECK(studio.replay({"--update", "--timeout", "3s"}).failed_with("effect_missing"));
    CHECK(studio.script() == recorded);

    app.reset("--font 'DejaVu Serif 12'");
    CHECK(reobserved(studio.replay({"--update"})) == 8);
    CHECK(studio.script_has("# Ships the rush order."));
    app.reset("--font 'DejaVu Serif 12'");
    const Replay again = studio.replay();
    INFO(again.output);
    CHECK(again.passed());
    CHECK(reobserved(again) == 0);
    CHECK(app.events() == task_events);

    app.reset("--font 'DejaVu Serif 12' --total 1230");
    const Replay accepted = studio.replay({"--accept", "--timeout", "3s"});
    CHECK(accepted.says("Total 1280"));
    CHECK(accepted.says("Total 1230"));
    CHECK(studio.script_has("then: Total 1230"));

    app.reset("--account account-B");
    CHECK(studio.replay({"--accept", "--timeout", "3s"}).failed_with("account_mismatch"));
}

TEST_CASE("An edited step means what it now says, not what its picture shows", "[task]") {
    Studio studio;
    Fixture app("order_desk");
    studio.record(app, [&] { studio.hand.click(app.place("Ship 103")); });
    studio.edit("rder 103", "rder 102");
    app.reset();
    CHECK(studio.replay().passed());
    CHECK(app.events() == Events{"ship 102 as account-A"});
}

TEST_CASE("A recorder that is killed loses at most its last step", "[task]") {
    Studio studio;
    Fixture app("order_desk");
    Child& recorder = studio.start_recording(app.command());
    for (const char* name : {"Save", "Total", "Ship 101"}) studio.hand.click(app.place(name));
    wait_until("the second step", [&] { return studio.script_has("then: Total 1280"); });
    recorder.signal(SIGKILL);
    recorder.wait();
    app.reset();
    CHECK(studio.replay_in_sandbox().passed());
    CHECK(app.events("click") == Events{"click Save", "click Total"});
}

TEST_CASE("An account that is never shown is reported, and the recording kept", "[task]") {
    Studio studio;
    Fixture app("order_desk");
    const std::string output =
        studio.record(app, [&] { studio.hand.click(app.place("Save")); }, {"--account", "account"});
    CHECK(output.find("never") != std::string::npos);
    CHECK(studio.script_has("click: Save"));
    CHECK_FALSE(studio.script_has("account:"));
}

TEST_CASE("An app that is already running is attached to, and left running", "[task]") {
    Studio studio;
    Fixture app("order_desk");
    Child& running = app.start(studio.desk);
    Fixture other("form_tk", "--position 700 100");
    other.start(studio.desk);
    studio.record(Command{},
                  [&] {
                      studio.hand.click(other.place("Name"));
                      studio.hand.type("private");
                      studio.hand.click(app.place("Save"));
                      studio.hand.click(app.place("Total"));
                  },
                  {"--attach", "Orders"});
    CHECK_FALSE(studio.any_file_has("private"));
    CHECK_FALSE(studio.script_has("Profile"));

    running.end();
    app.reset();
    Child& again = app.start(studio.desk);
    CHECK(studio.replay().steps.size() == 2);
    CHECK(app.events() == Events{"click Save", "click Total"});
    CHECK_FALSE(again.status());
}

}  // namespace stillclick::testing
