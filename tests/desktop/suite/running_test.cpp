#include <fmt/core.h>

#include "app/runner/step_list.hpp"
#include "evidence/report/console.hpp"
#include "team.hpp"

namespace stillclick::testing {
namespace {

/// The app's title is Ready from its second start on.
const std::string flaky_script = R"(format: 1
folder: .
app: [sh, -c, 'test -e tried && title=Ready || title=Broken; touch tried; exec xmessage -title $title Hello']
steps:
  - expect: {window: Ready}
    timeout: 200ms
)";

TEST_CASE_METHOD(Team, "a folder's tests are listed and filtered, and its other YAML is no test") {
    script("t/a.yaml", "name: Pay a bill\ntags: [smoke, '@billing']");
    script("t/b.yml", "tags: slow");
    write("t/deep/c.yaml", "format: 1\napp: ledger\nsteps:\n  - run_flow: ../login.yaml\n");
    write("t/login.yaml", "format: 1\nsteps:\n  - click: Log in\n");
    write("t/compose.yaml", "services: {db: {image: postgres}}\n");
    write("t/pipeline.yaml", "steps:\n  - script: !make all\n");
    const std::string a = "t/a.yaml  Pay a bill @smoke @billing\n";
    const std::string b = "t/b.yml @slow\n";
    const std::string c = "t/deep/c.yaml\n";
    CHECK(list({"t", "t/a.yaml"}) == a + b + c);
    CHECK(list({"t", "--grep", "pay a|DEEP"}) == a + c);
    CHECK(list({"t", "--grep-invert", "@slow"}) == a + c);
    CHECK(list({"t", "--tag", "slow,@billing"}) == a + b);
    CHECK(list({"t", "--exclude-tag", "smoke"}) == b + c);
    CHECK(list({"t/b.yml", "--repeat-each", "2"}) == "t/b.yml (repeat 1) @slow\nt/b.yml (repeat 2) @slow\n");
    CHECK(list({"t", "--shard", "1/2"}) == a + c);
    CHECK(list({"t", "--shard", "2/2"}) == b);
    CHECK(list({"t", "--attach", "Ledger"}) == a + b + c);
    write("t/forgotten.yaml", "format: 1\nsteps:\n  - click: Save\n");
    CHECK(has(list({"t"}), "t/forgotten.yaml is not run"));
    CHECK(has(list({"t", "--attach", "Ledger"}), "t/forgotten.yaml\n"));
    CHECK_FALSE(std::filesystem::exists(folder / "out.json"));

    CHECK(run({"t", "--shard", "4/4"}).status == 0);
    CHECK(report()["status"] == "passed");
    for (const Command& bad : std::vector<Command>{{"t", "--tag", "smok"},
                                                   {"t", "--grep", "("},
                                                   {"t", "--shard", "0/2"},
                                                   {"t", "--shard", "3/2"},
                                                   {"t", "--workers", "0"},
                                                   {"t", "--workers", "2", "--display", ":none"},
                                                   {"t", "--last-failed"}}) {
        CHECK(run(bad).status == 2);
        CHECK(report()["status"] == "error");
    }

    write("t/broken.yaml", "format: 1\napp: [a\nsteps:\n  - click: Save\n");
    CHECK(run({"t", "--tag", "slow", "--list"}).status == 2);
}

TEST_CASE_METHOD(Team, "workers run at once, each in a sandbox and a working folder of its own") {
    // Neither set-up ends before the other has begun.
    for (const auto& [own, other] : {std::pair<std::string, std::string>{"a", "b"}, {"b", "a"}}) {
        write("t/" + own + "/flow.yaml",
              "format: 1\nfolder: .\nsetup: [sh, -c, 'echo $DISPLAY $HOME > place; until test -e ../" + other +
                  "/place; do sleep 0.05; done']\napp: [sh, -c, 'touch started; exec xmessage Hello']\nsteps:\n  - "
                  "expect: {window: xmessage}\n");
    }
    CHECK(run({"t", "--workers", "2"}).status == 0);
    CHECK(read("t/a/place").substr(0, read("t/a/place").find(' ')) !=
          read("t/b/place").substr(0, read("t/b/place").find(' ')));
    CHECK(std::filesystem::exists(folder / "t/a/started"));
    CHECK(std::filesystem::exists(folder / "t/b/started"));
    CHECK(left_nothing());
}

TEST_CASE_METHOD(Team, "JUnit and GitHub are told of each failed, broken and flaky test") {
    write("t/a.yaml", "format: 1\napp: [xmessage]\nsteps:\n  - clik: Save\n");
    script("t/b, 100%.yaml", R"(name: "<b> & \"]]>\x01")", "Broken");
    write("t/c.yaml", flaky_script);
    script("t/d.yaml");
    environment["GITHUB_ACTIONS"] = "true";
    const auto [status, output] =
        run({"t", "-j", "2", "--retries", "1", "--junit", "out/junit.xml", "--report", "page"});
    CHECK(status == 2);
    CHECK(statuses() == "error failed flaky passed");
    CHECK(report()["runs"][2]["earlier"][0]["reason"] == "expectation_failed");
    CHECK(has(output, "4 tests: 1 passed, 1 flaky, 1 failed, 1 error"));
    CHECK(has(output, "\n::error file=t/a.yaml,line=4,"));
    CHECK(has(output, "\n::error file=t/b%2C 100%25.yaml,line=5,"));
    CHECK(has(output, "\n::warning file=t/c.yaml,line=5,"));
    CHECK(has(output, "page/index.html"));
    const std::string head = output.substr(output.find("Chain head: ") + 12, 64);
    CHECK(call({program, "verify", "--head", head}).status == 0);

    const auto junit = [&](const std::string& query) { return xpath("out/junit.xml", query); };
    CHECK(junit("concat(/*/@tests, /*/@failures, /*/@errors)") == "411");
    CHECK(has(junit("//testcase[1]/error/@message"), "t/a.yaml:4:5"));
    CHECK(junit("//testcase[2]/@name") == R"(t/b, 100%.yaml: <b> & "]]>\x01)");
    CHECK(junit("//testcase[2]/failure/@type") == "expectation_failed");
    CHECK(junit("concat(count(//testcase[3]/flakyFailure), count(//testcase[3]/failure))") == "10");
    const std::string picture =
        junit("substring-before(substring-after(//testcase[2]/system-out, '[[ATTACHMENT|'), ']]')");
    CHECK(picture.starts_with("out/junit.attachments/"));
    CHECK_FALSE(decode_png(read(picture)).empty());

    SECTION("--last-failed runs those that still have to pass") {
        script("t/a.yaml");
        CHECK(list({"t", "--last-failed", "--grep-invert", "100%"}) == "t/a.yaml\n");
        script("t/b, 100%.yaml");
        CHECK(run({"t", "--last-failed"}).status == 0);
        CHECK(statuses() == "passed passed");
        CHECK(list({"t", "--last-failed"}).empty());
    }
}

TEST_CASE_METHOD(Team, "shards that ran apart make one history") {
    for (const char* name : {"t/a.yaml", "t/b.yaml"}) script(name);
    for (const std::string shard : {"1", "2"}) {
        CHECK(run({"t", "--shard", shard + "/2"}).status == 0);
        write(shard + "/store.db", read(".stillclick/store.db"));
        std::filesystem::remove_all(folder / ".stillclick");
    }
    CHECK(call({program, "merge", "1/store.db", "2/store.db"}).status == 0);
    const std::string history = call({program, "log"}).output;
    CHECK((has(history, "t/a.yaml") && has(history, "t/b.yaml")));
}

TEST_CASE_METHOD(Team, "a flaky test passes the run, and each repeat is a test") {
    write("a.yaml", flaky_script);
    CHECK(run({"a.yaml", "--retries", "3", "--repeat-each", "2"}).status == 0);
    CHECK(statuses() == "flaky passed");
}

TEST_CASE_METHOD(Team, "a suite is cut short, and what did not run does not pass") {
    script("b.yaml");
    SECTION("by -x") {
        script("a.yaml", "", "Broken");
        CHECK(run({".", "-x", "--junit", "out.xml"}).status == 1);
        CHECK(statuses() == "failed skipped");
    }
    SECTION("by its limit") {
        endless("a.yaml");
        CHECK(run({".", "--global-timeout", "1s", "--junit", "out.xml"}).status == 1);
        CHECK(statuses() == "interrupted skipped");
        CHECK(has(xpath("out.xml", "//error/@message"), "limit of 1s"));
    }
    CHECK(xpath("out.xml", "count(//testcase[2]/skipped)") == "1");
    CHECK(left_nothing());
}

TEST_CASE_METHOD(Team, "only a terminal gets a progress line") {
    script("a.yaml");
    script("b.yaml");
    environment["TERM"] = "xterm";
    const auto on_terminal = call({"script", "-qec", "'" + program + "' run . --workers 2", "/dev/null"});
    CHECK(on_terminal.status == 0);
    CHECK(has(on_terminal.output, "\r\033[K\033[?7l[0/2]  a.yaml"));
    CHECK(has(on_terminal.output, "[1/2]"));
    CHECK(run({"."}).output.find_first_of("\033\r") == std::string::npos);
}

TEST_CASE_METHOD(Team, "doctor says what works, and how to mend what does not") {
    const auto well = call({program, "doctor"});
    CHECK(well.status == 0);
    for (const char* line : {"✓ sandbox", "✓ extensions", "✓ accessibility", "- display", "✓ OCR of Chinese"}) {
        CHECK(has(well.output, line));
    }
    environment["PATH"] = environment["TESSDATA_PREFIX"] = folder.path();
    const auto bare = call({program, "doctor"});
    CHECK(bare.status == 3);
    CHECK(has(bare.output, "apt-get install xvfb openbox dbus"));
    CHECK(has(bare.output, "apt-get install tesseract-ocr-eng"));
    CHECK(left_nothing());
}

TEST_CASE("a step within a step keeps its own result and is indented") {
    std::vector<StepResult> steps;
    StepList list(steps);
    std::ostringstream out;
    Console console(out, {});
    const StepResult outer{.line = 9, .description = "click Save"};
    const StepResult inner{.line = 4, .description = "click Later", .status = Status::passed};
    for (Journal* journal : std::initializer_list<Journal*>{&list, &console}) {
        journal->step_began(outer);
        journal->step_began(inner);
        journal->step_ended(inner, {}, {});
        journal->about_to_act(outer, {});
    }
    REQUIRE(steps.size() == 2);
    CHECK((steps[0].line == 9 && steps[0].sent));
    CHECK((steps[1].line == 4 && !steps[1].sent));
    console.step_ended(outer, {}, {});
    CHECK(out.str() == "    ✓   4  click Later  0.0 ms\n  !   9  click Save  0.0 ms\n");
}

TEST_CASE_METHOD(Team, "many scripts on two workers pass, and leave nothing behind", "[soak]") {
    const char* asked = std::getenv("STILLCLICK_SCRIPTS");
    const int count = asked != nullptr ? std::stoi(asked) : 6;
    for (int number = 0; number < count; ++number) {
        constexpr std::string_view text = R"(format: 1
app: ['{0}/fixtures/form_tk.py', ../{1}.log]
steps:
  - fill: {{near: Name, with: Ada {1}}}
  - click: Save
    then: Saved Ada {1}
)";
        write(fmt::format("t/{}.yaml", number), fmt::format(text, SOURCE_DIR, number));
    }
    CHECK(run({"t", "--workers", "2", "--timeout", "30s"}, patience * count).status == 0);
    CHECK(std::ssize(report()["runs"]) == count);
    for (int number = 0; number < count; ++number) {
        const auto saves = [&](const std::string& line) {
            return line.starts_with("save name=Ada " + std::to_string(number) + " ");
        };
        CHECK(std::ranges::count_if(lines_of(folder / (std::to_string(number) + ".log")), saves) == 1);
    }
    CHECK(left_nothing());
}

}  // namespace
}  // namespace stillclick::testing
