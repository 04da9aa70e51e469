#include <fmt/format.h>
#include <csignal>
#include <cstdlib>
#include <random>
#include <thread>
#include "support/hand.hpp"
#include "vault.hpp"

namespace stillclick::testing {
namespace {

const Command all_reports{"--junit", "out.xml", "--report", "page", "--json", "out.json"};

Command with_reports(Command words) {
    words.insert(words.end(), all_reports.begin(), all_reports.end());
    return words;
}

/// The reports that tell of a pass.
std::string passes_reported(const Team& team) {
    std::string found;
    if (has(team.read("out.json"), "{\n  \"status\": \"passed\"")) found += "json ";
    if (has(team.read("out.xml"), "<testcase") && !has(team.read("out.xml"), "<error") &&
        !has(team.read("out.xml"), "<failure"))
        found += "junit ";
    if (has(team.read("page/index.html"), R"("status":"passed","reason":null,"message")")) found += "page ";
    return found;
}

TEST_CASE_METHOD(Team, "no report keeps an earlier pass after a run that was killed or matched nothing", "[endings]") {
    script("t/a.yaml");
    REQUIRE(call(with_reports({program, "run", "t"})).status == 0);
    REQUIRE(passes_reported(*this) == "json junit page ");
    SECTION("killed") {
        endless("t/a.yaml");
        const auto child = start(with_reports({program, "run", "t"}));
        child->wait_for_output("Never");
        child->signal(SIGKILL);
        child->wait();
        CHECK(list({"t", "--last-failed"}) == "t/a.yaml\n");
    }
    SECTION("nothing matches") { CHECK(call(with_reports({program, "run", "t", "--grep", "nothing"})).status == 2); }
    SECTION("bad usage") { CHECK(call(with_reports({program, "run", "t", "--nothing"})).status == 2); }
    SECTION("no room") {
        // Beyond this limit a write fails, as it does on a full disk.
        CHECK(call(with_reports({"sh", "-c", R"(trap '' XFSZ; ulimit -f 0; exec "$0" "$@")", program, "run", "t"}))
                  .status == 3);
    }
    CHECK(passes_reported(*this).empty());
}

TEST_CASE_METHOD(VaultTeam, "a key is done once, from whichever folder the script is run", "[endings]") {
    flow("steps:\n  - click: Save\n    then: Saved 1\n    once: letter");
    write("deep/er/.keep", "");
    REQUIRE(run({"flow.yaml"}).status == 0);
    CHECK(call({"env", "-C", "deep/er", program, "run", "../../flow.yaml"}).status == 0);
    CHECK(app.events("letter").size() == 1);
}

TEST_CASE_METHOD(VaultTeam, "an app that hangs in a server grab holds up no deadline and no stop", "[endings]") {
    flow("steps:\n  - click: Hang\n    then: Done");
    SECTION("the step's") {
        CHECK(run({"flow.yaml", "--timeout", "3s"}).status == 1);
        CHECK(report()["runs"][0]["reason"] == "app_unresponsive");
    }
    SECTION("the suite's") { CHECK(run({"flow.yaml", "--timeout", "1h", "--global-timeout", "8s"}).status == 1); }
    SECTION("a signal") {
        const int number = GENERATE(SIGINT, SIGTERM);
        const auto child = start({program, "run", "flow.yaml", "--timeout", "1h"});
        app.wait_for("hang");
        child->signal(number);
        CHECK(child->wait() == 130);
    }
    CHECK(eventually([&] { return left_nothing(); }));
}

TEST_CASE_METHOD(VaultTeam, "Ctrl+C finishes a recording whose app hangs in a server grab", "[endings]") {
    Desk desk;
    const auto recorder = start_recording({"--display", desk.display()});
    Hand(desk).click(app.place("Save"));
    const Point hang = centre(app.place("Hang"));
    desk.start({"xdotool", "mousemove", std::to_string(hang.x), std::to_string(hang.y), "click", "1"});
    app.wait_for("hang");
    recorder->signal(SIGINT);
    CHECK(recorder->wait() == 0);
    CHECK(has(read("flow.yaml"), "click: Save"));
}

TEST_CASE_METHOD(Team, "Ctrl+C does not wait for a long tear-down, which a helper then sees to", "[endings]") {
    endless("a.yaml", "teardown: [sh, -c, 'until test -e go; do sleep 0.05; done; touch tidied']");
    const auto child = start({program, "run", "a.yaml", "--json", "out.json"});
    child->wait_for_output("Never");
    child->signal(SIGINT);
    CHECK(child->wait() == 130);
    CHECK(report()["status"] == "interrupted");
    write("go", "");
    CHECK(eventually([&] { return std::filesystem::exists(folder / "tidied") && left_nothing(); }));
}

TEST_CASE_METHOD(Team, "a sandbox starts under a TMPDIR that is too long for a socket", "[endings]") {
    environment["TMPDIR"] = temporary / std::string(100, 'x');
    std::filesystem::create_directory(environment["TMPDIR"]);
    script("a.yaml");
    CHECK(run({"a.yaml"}).status == 0);
}

size_t occurrences(const std::string& text, const std::string& part) {
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

/// Picks the moments of kills. scripts/soak sets their number and the seed.
class Killer {
public:
    static int setting(const char* name, int usual) {
        const char* value = std::getenv(name);
        return value != nullptr ? std::stoi(value) : usual;
    }

    void kill_within(Duration time, Child& child) {
        std::this_thread::sleep_for(Duration(std::uniform_int_distribution<Duration::rep>(0, time.count())(random_)));
        child.signal(SIGKILL);
        child.wait();
    }

    const int kills = setting("STILLCLICK_KILLS", 3);
    const int seed = setting("STILLCLICK_SEED", 1);

private:
    std::mt19937 random_{static_cast<unsigned>(seed)};
};

TEST_CASE_METHOD(VaultTeam, "a run that is killed at any moment leaves no false verdict, and does no work twice",
                 "[kills]") {
    Killer killer;
    flow(
        "steps:\n  - click: Save\n    then: Saved 1\n    once: ${KEY}\n  - expect: {window: '${TITLE}'}\n    timeout: "
        "100ms");
    const auto command = [&](int key, const std::string& title) {
        return with_reports(
            {program, "run", "flow.yaml", "--var", fmt::format("KEY=k{}", key), "--var", "TITLE=" + title});
    };
    const Instant began = std::chrono::steady_clock::now();
    REQUIRE(call(command(0, "Vault")).status == 0);
    const Duration whole_run = std::chrono::steady_clock::now() - began;
    Files after_a_pass;
    for (const char* name : {"out.json", "out.xml", "page/index.html", ".stillclick/store.db.last-failed"})
        after_a_pass[name] = read(name);

    for (int kill = 1; kill <= killer.kills; ++kill) {
        CAPTURE(killer.seed, kill);
        app.reset();
        for (const auto& [name, content] : after_a_pass) write(name, content);
        const auto child = start(command(kill, "Never"));
        // No program can act before it has been loaded.
        wait_until("the run's start", [&] { return read("page/index.html") != after_a_pass["page/index.html"]; });
        killer.kill_within(whole_run, *child);
        CHECK(passes_reported(*this).empty());
        if (has(child->output(), "flow.yaml")) CHECK(list({"flow.yaml", "--last-failed"}) == "flow.yaml\n");
        REQUIRE(eventually([&] { return left_nothing(); }));

        const Finished again = call(command(kill, "Vault"));
        CHECK((again.status == 0 ? app.events("letter").size() == 1 : has(again.output, "outcome_unknown")));
        CHECK(app.events("letter").size() <= 1);
        CHECK(call({program, "verify"}).status == 0);
    }
}

TEST_CASE("a recorder that is killed at any moment loses no step and no document", "[kills]") {
    Killer killer;
    // With no window manager, the sandbox's window lies at the origin.
    Desk desk({.window_manager = false, .accessibility = false});
    for (int kill = 1; kill <= killer.kills; ++kill) {
        CAPTURE(killer.seed, kill);
        VaultTeam team;
        team.environment["DISPLAY"] = desk.display();
        team.write("flow.yaml", "an earlier script");
        const auto recorder = team.start_recording({"--screen", "800x600"});
        const Point save = centre(team.app.place("Save"));
        Child& hand = desk.start({"xdotool", "mousemove", std::to_string(save.x), std::to_string(save.y), "sleep",
                                  "0.2", "click", "--repeat", "8", "--delay", "550", "1"});
        team.app.wait_for("letter-1.txt");
        killer.kill_within(2s, *recorder);
        hand.end();
        REQUIRE(eventually([&] { return team.left_nothing(); }));

        for (const std::string& letter : team.app.events()) CHECK(team.read("flow.saved/" + letter) == "Dear reader\n");
        CHECK(team.call({team.program, "verify"}).status == 0);
        const std::string script = team.read("flow.yaml");
        if (script == "an earlier script") {
            CHECK_FALSE(has(recorder->output(), "click Save"));
            continue;
        }
        CHECK(team.call({team.program, "check", "flow.yaml"}).status == 0);
        CHECK(team.call({team.program, "show", "flow@1"}).output == "an earlier script");
        CHECK(occurrences(script, "click:") >= occurrences(recorder->output(), "  click Save"));
    }
}

}  // namespace
}  // namespace stillclick::testing
