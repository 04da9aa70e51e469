#include <csignal>

#include "schema/data.hpp"
#include "schema/yaml.hpp"
#include "support/fixture.hpp"
#include "support/hand.hpp"
#include "team.hpp"

namespace stillclick::testing {
namespace {

namespace fs = std::filesystem;

const std::string noted_teardown = "teardown: [['false'], [sh, -c, 'echo down >> log']]";

TEST_CASE("the suite's header keys are written as they were read") {
    const std::string text =
        "format: 1\ntags: [smoke]\ndata: rows.csv\nhome: ../auth\nsetup:\n  - [./seed, \"${N}\"]\n"
        "  - {command: [wait-for-db], timeout: 5m}\nteardown:\n  - [./drop]\nsteps:\n  - click: Save\n";
    CHECK(write_script(read_script(text, "a.yaml")) == text);
    CHECK_THROWS_AS(read_script("format: 1\nsetup: ./seed --all\nsteps: []\n", "a.yaml"), UsageError);
}

TEST_CASE_METHOD(Team, "a CSV file is read as spreadsheets save it, or refused") {
    const auto rows = [&](const std::string& text) {
        write("rows.csv", text);
        std::vector<Variables> all;
        for (const DataRow& row : read_data(folder / "rows.csv", {"FIRST_NAME", "SUM"})) all.push_back(row.values);
        return all;
    };
    for (const char* text : {"FIRST_NAME,SUM\n\"A \"\"B\"\"\n李\",\"1,5\"\n007,",
                             "\xEF\xBB\xBF"
                             "First name;Sum\r\n\"A \"\"B\"\"\r\n李\";1,5\r\n;\r\n007;\r\n",
                             "sep=\t\rPeople\r\rnote\tsum\tfirst-name\t\rx\t1,5\t\"A \"\"B\"\"\r李\"\t\r\t\t007\t\r",
                             "FIRST_NAME, SUM\n\"A \"\"B\"\"\n李\", \"1,5\"\n007, \n"}) {
        CAPTURE(text);
        CHECK(rows(text) == std::vector<Variables>{{{"FIRST_NAME", "A \"B\"\n李"}, {"SUM", "1,5"}},
                                                   {{"FIRST_NAME", "007"}, {"SUM", ""}}});
    }
    CHECK(rows("SUM\n 1;2 \n") == std::vector<Variables>{{{"SUM", " 1;2 "}}});
    for (const char* text :
         {"", "SUM\n", "other\n1\n", "SUM,sum\n1,2\n", "SUM\n1,5\n", "note,SUM\nx\n", "SUM\n\"1\n2\n", "SUM\n\xe9\n"}) {
        CAPTURE(text);
        CHECK_THROWS_AS(rows(text), UsageError);
    }
}

TEST_CASE_METHOD(Team, "each row of data is a test, whose values reach a command as they are") {
    write("t/rows.csv", "Title,Word\nReady,$(touch hacked); ${HOME} *\n\nBroken,- a: b\n");
    script("t/a.yaml", "data: rows.csv\nsetup: [sh, -c, 'echo \"$0\" >> log', '${WORD}']", "${TITLE}");
    CHECK(run({"t", "--junit", "out.xml"}).status == 1);
    CHECK(statuses() == "passed failed");
    CHECK(read("t/log") == "$(touch hacked); ${HOME} *\n- a: b\n");
    CHECK(xpath("out.xml", "//testcase[failure]/@name") == "t/a.yaml (row 4)");
    CHECK(list({"t", "--last-failed"}) == "t/a.yaml (row 4)\n");
}

TEST_CASE_METHOD(Team, "tear-down runs after any ending") {
    SECTION("a pass, which its own failure spoils") {
        script("a.yaml", noted_teardown);
        CHECK(run({"a.yaml"}).status == 1);
        CHECK(report()["runs"][0]["message"] == "the tear-down command false exited with status 1");
    }
    SECTION("a failure, which it does not hide") {
        script("a.yaml", noted_teardown, "Broken");
        CHECK(has(run({"a.yaml"}).output, "tear-down command false"));
        CHECK(statuses() == "failed");
    }
    SECTION("a set-up that does not end") {
        script("a.yaml", "setup: {command: [tail, -f, /dev/null], timeout: 100ms}\n" + noted_teardown);
        CHECK(has(run({"a.yaml"}).output, "did not end within 100ms"));
        CHECK(report()["runs"][0]["steps"].empty());
    }
    SECTION("an app that cannot start") {
        write("a.yaml", "format: 1\napp: ./none\n" + noted_teardown + "\nsteps:\n  - click: Save\n");
        CHECK(run({"a.yaml"}).status == 2);
    }
    SECTION("a signal") {
        const int signal = GENERATE(SIGINT, SIGKILL);
        endless("a.yaml", noted_teardown);
        const auto child = start({program, "run", "a.yaml"});
        child->wait_for_output("✓");
        child->signal(signal);
        CHECK(child->wait() == 128 + signal);
    }
    CHECK(eventually([&] { return left_nothing(); }));
    CHECK(read("log") == "down\n");
}

TEST_CASE_METHOD(Team, "a server that set-up starts lives until tear-down has run") {
    script("a.yaml", "setup: [sh, -c, 'tail -f /dev/null & echo $! > pid']\nteardown: [sh, -c, 'kill -0 $(cat pid)']");
    CHECK(run({"a.yaml"}).status == 0);
    CHECK(left_nothing());
}

TEST_CASE_METHOD(Team, "a secret is in no log, report or store") {
    const Scratch elsewhere;
    write_file(elsewhere / "rows.csv", "PIN\nsesame-of-row\n");
    environment["TOKEN"] = "sesame-of-environment";
    environment["GITHUB_ACTIONS"] = "true";
    const std::string blurt = "[sh, -c, 'echo said $0 $1 $2; echo $0 >&2; exit 1', '${TOKEN}', '${PIN}', '${KEY}']\n";
    const std::string header = "format: 1\nsecrets: [PIN, KEY]\ndata: " + (elsewhere / "rows.csv").string() + "\n";
    const std::string steps = "steps:\n  - expect: ${TOKEN} ${PIN} ${KEY}\n";
    write("a.yaml", header + "app: " + blurt + "teardown: " + blurt + steps);
    write("b.yaml", header + "app: xmessage\nsetup: " + blurt + steps);
    write("c.yaml", header + "app: './${TOKEN}'\n" + steps);
    write("log", run({".", "-v", "--var", "KEY=sesame-of-option", "--junit", "out.xml", "--retries", "1"}).output);
    CHECK(statuses() == "failed error error");
    CHECK(has(read("log"), "said *** *** ***"));
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
        CAPTURE(entry.path());
        if (entry.is_regular_file()) CHECK_FALSE(has(read_file(entry).value(), "sesame"));
    }
}

TEST_CASE_METHOD(Team, "a script starts from a saved HOME, which is private and stays as it was") {
    write("login.yaml",
          "format: 1\napp: [sh, -c, 'mkdir .app; echo Ready > .app/token; ln -s $HOME/.app/token link; "
          "ln -s nowhere lock; exec xmessage Hello']\nsteps:\n  - expect: {window: xmessage}\n");
    write("t/a.yaml",
          "format: 1\nhome: ../auth\napp: [sh, -c, 'title=$(cat link); echo Spent > link; test -L lock || "
          "exec xmessage -title $title Hello']\nsteps:\n  - expect: {window: Ready}\n");
    CHECK(has(run({"t"}).output, "there is no saved HOME"));
    for (const char* taken : {"t", ".stillclick/auth", "page/auth"}) {
        CHECK(run({"login.yaml", "--save-home", taken, "--report", "page"}).status == 2);
    }
    for (int time = 0; time < 2; ++time) REQUIRE(run({"login.yaml", "--save-home", "auth/"}).status == 0);
    CHECK(fs::status(folder / "auth").permissions() == fs::perms::owner_all);
    CHECK(fs::status(folder / "auth/.app/token").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(read("auth/.gitignore") == "*\n");
    CHECK(run({"t", "--repeat-each", "2", "--workers", "2"}).status == 0);

    script("failing.yaml", "", "Broken");
    CHECK(run({"failing.yaml", "--save-home", "auth"}).status == 1);
    CHECK(read("auth/.app/token") == "Ready\n");
}

TEST_CASE_METHOD(Team, "recording part of a script anew starts from its HOME and set-up, and tears down") {
    const Desk desk;
    environment["DISPLAY"] = desk.display();
    write("auth/token", "Ready\n");
    script("a.yaml", "screen: 800x600\nhome: auth\nsetup: [sh, -c, 'cat ~/token > log']\n" + noted_teardown);
    const auto recorder = start({program, "record", "a.yaml", "--from", "2"});
    recorder->wait_for_output("Recording");
    recorder->signal(SIGINT);
    CHECK(recorder->wait() == 0);
    CHECK(read("log") == "Ready\ndown\n");
}

TEST_CASE_METHOD(Team, "a task is recorded in a visible sandbox, which keeps its files, and is replayed in one") {
    Desk desk;
    environment["DISPLAY"] = desk.display();
    Fixture form("form_tk");
    write("login.yaml",
          "format: 1\napp: [sh, -c, 'echo text > .token; exec xmessage -title In In']\nsteps:\n  - expect: {window: "
          "In}\n");
    REQUIRE(run({"login.yaml", "--save-home", "auth"}).status == 0);
    Command command{program,
                    "record",
                    "flow.yaml",
                    "--screen",
                    "800x600",
                    "--home",
                    "auth",
                    "--",
                    "sh",
                    "-c",
                    R"(cp .token notes.txt; exec "$@")",
                    "sh"};
    for (const std::string& word : form.command()) command.push_back(word);
    const auto recorder = start(command);
    recorder->wait_for_output("Recording");
    const std::string facts = desk.call({"xwininfo", "-name", "stillclick"});
    const auto number = [&](const std::string& label) {
        return std::stoi(facts.substr(facts.find(label) + label.size()));
    };
    Hand(desk).click(form.place("Save") + Point(number("Absolute upper-left X:"), number("Absolute upper-left Y:")));
    recorder->wait_for_output("click");
    recorder->signal(SIGINT);
    CHECK(recorder->wait() == 0);
    CHECK(read("flow.saved/notes.txt") == "text\n");

    form.reset();
    write("flow.yaml",
          read("flow.yaml") + "teardown: [xwininfo, -display, '" + desk.display() + "', -name, stillclick]\n");
    CHECK(run({"flow.yaml", "--headed"}).status == 0);
    CHECK(form.events("save").size() == 1);
    CHECK(left_nothing());
}

}  // namespace
}  // namespace stillclick::testing
