#include <nlohmann/json.hpp>
#include <sstream>

#include "app/runner/launch.hpp"
#include "app/runner/script_writer.hpp"
#include "app/runner/update.hpp"
#include "app/runner/values.hpp"
#include "platform/host.hpp"
#include "support/catch.hpp"
#include "support/desk.hpp"

namespace stillclick {
namespace {

namespace fs = std::filesystem;

const std::string good = "format: 1\napp: [ledger]\nsteps:\n  - click: Save\n";

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

std::string png(int shade) { return encode_png(Image(4, 4, CV_8UC4, cv::Scalar(shade, shade, shade, 255))); }

/// A folder on a machine with no display, and no program to make one.
struct Project : testing::Scratch {
    testing::Finished run(testing::Command words) const {
        words.insert(words.begin(), BINARY_DIR "/stillclick");
        testing::Child child(words, {{"PATH", (path() / "nothing").string()}}, path());
        return {child.wait(), child.output()};
    }
    nlohmann::json report() const { return nlohmann::json::parse(read_file(*this / "out.json").value()); }

    Library library{*this / ".stillclick/store.db"};
    fs::path flow = *this / "flow.yaml";
};

TEST_CASE_METHOD(Project, "bad usage exits with 2, and names what was meant") {
    CHECK(run({"--version"}).status == 0);
    CHECK(run({}).status == 2);
    CHECK(run({"record", "flow.yaml"}).status == 2);
    CHECK(has(run({"rnu"}).output, "did you mean \"run\""));
    CHECK(has(run({"run", "flow.yaml", "--timout", "3s"}).output, "did you mean \"--timeout\""));
    CHECK(fs::is_empty(path()));
}

TEST_CASE_METHOD(Project, "check reports each script of a folder") {
    write_file(*this / "suite/a.yaml", "format: 1\nsteps:\n  - clik: Save\n");
    write_file(*this / "suite/deeper/b.yml", good);
    write_file(*this / "suite/.hidden/c.yaml", "other: tool");
    const auto [status, output] = run({"check", "suite"});
    CHECK(status == 2);
    CHECK(has(output, "suite/a.yaml:3:5: "));
    CHECK(has(output, "suite/deeper/b.yml: ok"));
    CHECK_FALSE(has(output, "c.yaml"));
    CHECK(run({"check", "suite/deeper"}).status == 0);
}

TEST_CASE_METHOD(Project, "the report is written on every ending") {
    write_file(flow, good);
    write_file(*this / "bad.yaml", "format: 1\napp: [ledger]\nsteps:\n  - type: ${NAME}\n");
    SECTION("a broken script does not stop the next, which finds no X server or no app") {
        CHECK(run({"run", "bad.yaml", "flow.yaml", "--json", "out.json"}).status == (has_sandbox() ? 3 : 2));
        CHECK(has(report()["runs"][0]["message"], "bad.yaml:4:11: the variable NAME has no value"));
        CHECK(report()["runs"][1]["version"] == 1);
        fs::remove(flow);
        CHECK(run({"check", "flow@1"}).status == 0);
    }
    SECTION("an unknown option") { CHECK(run({"run", "flow.yaml", "--json", "out.json", "--fast"}).status == 2); }
    SECTION("a bad value") { CHECK(run({"run", "flow.yaml", "--json", "out.json", "--timeout", "x"}).status == 2); }
    SECTION("no such script") { CHECK(run({"run", "none.yaml", "--json", "out.json"}).status == 2); }
    CHECK(report()["status"] == "error");
}

TEST_CASE_METHOD(Project, "neither a report nor a recording that cannot start overwrites a script") {
    write_file(flow, good);
    CHECK(run({"run", "--json", "flow.yaml", "other.yaml"}).status == 2);
    CHECK(run({"record", "flow.yaml", "--", "ledger"}).status != 0);
    CHECK(read_file(flow) == good);
}

TEST_CASE_METHOD(Project, "variables come from --var, the header and the environment, in that order") {
    write_file(flow,
               "format: 1\nvars: {A: header, B: header}\nsecrets: [D]\nsteps:\n  - type: ${A}${B}${C}${D}${HOME}\n");
    const Values values = values_for(library.load(flow.string()), parse_assignments({"A=a=b", "D=given"}),
                                     {{"A", "x"}, {"B", "x"}, {"C", "outer"}, {"HOME", "/home"}, {"UNUSED", "x"}});
    CHECK(values.all == Variables{{"A", "a=b"}, {"B", "header"}, {"C", "outer"}, {"D", "given"}});
    CHECK(values.scrubbed("outer, given, header") == "***, ***, header");
    CHECK_THROWS_AS(parse_assignments({"account=ada"}), UsageError);
}

TEST_CASE_METHOD(Project, "the app's files are found from the script, wherever the checkout is") {
    write_file(*this / "app.py", "");
    fs::create_directories(*this / "module");
    const fs::path before = fs::current_path();
    fs::current_path(path());
    const Script script{.app =
                            portable_command({"python3", "app.py", "--in=./new", "module", "/etc"}, "tests/flow.yaml")};
    fs::current_path(before);
    const auto whole = [](const char* name) { return fs::absolute(name).lexically_normal().string(); };
    CHECK(app_command(script, "/elsewhere/tests/flow.yaml", {}) ==
          std::vector<std::string>{"python3", whole("/elsewhere/app.py"), "--in=" + whole("/elsewhere/new"), "module",
                                   "/etc"});
}

TEST_CASE_METHOD(Project, "what a script replaces is in the store, even if it was no script") {
    write_file(flow, "half: [written");
    write_file(*this / "flow.pictures/old.png", "old");
    write_file(*this / "flow.pictures/README", "mine");
    ScriptWriter writer(library.store(), flow);
    writer.write(good + "    screenshot: new\n", {{"new.png", png(0)}});
    CHECK(library.load(flow.string()).files.size() == 1);
    CHECK(writer.finish().number == 2);
    const StoredScript old = library.store().load("flow@1");
    CHECK(old.text == "half: [written");
    CHECK(old.pictures->read("old.png") == "old");
    CHECK_FALSE(fs::exists(*this / "flow.pictures/old.png"));
    CHECK(fs::exists(*this / "flow.pictures/README"));
}

TEST_CASE_METHOD(Project, "accepting shows the difference") {
    write_file(flow, good + "    then: Total 5\n  - expect: {screenshot: main.png}\n");
    write_file(*this / "main.png", png(0));
    const Source source = library.load(flow.string());
    const Playback playback{.amendments = {{.then = std::vector<Check>{Shows{{Pattern::parse("Total 6")}}}}},
                            .files = {{"main.png", png(200)}}};
    std::ostringstream out;
    save_update(source, playback, library, out);
    CHECK(has(out.str(), "  - then: Total 5\n  + then: Total 6\n"));
    CHECK(has(out.str(), "main-difference-"));
    CHECK(read_file(*this / "main.png") == png(200));
    CHECK(library.load("flow@1").files.at("main.png") == png(0));
    // The script on disk is no longer the one that ran.
    CHECK_THROWS_AS(save_update(source, playback, library, out), UsageError);
}

}  // namespace
}  // namespace stillclick
