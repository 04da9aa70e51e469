#include "fake_desktop.hpp"
#include "platform/stop.hpp"
#include "schema/yaml.hpp"
#include "support/catch.hpp"

namespace stillclick::testing {
namespace {

using Received = std::vector<std::string>;

struct OneKey : Ledger {
    Work take(const std::string& /*key*/) override { return work; }
    void note(const std::string& /*key*/, Work news) override { work = news; }
    void release(const std::string& /*key*/) override {}

    Work work = Work::open;
};

struct Silence : Journal {
    void step_began(const StepResult& /*step*/) override {}
    void about_to_act(const StepResult& /*step*/, const Screenshot& /*before*/) override {}
    void step_ended(const StepResult& /*step*/, const Screenshot& /*before*/, const Screenshot& /*after*/) override {}
};

/// Three letters, and a button that archives one.
struct Inbox {
    Inbox() {
        const auto archive = [this] { label() = --left > 0 ? "Letters left " + std::to_string(left) : "All done"; };
        fake.windows.push_back({1,
                                "Inbox",
                                {50, 50, 420, 200},
                                {{"Letters left 3", {10, 6, 200, 24}}, {"Archive", {10, 60, 110, 34}, archive}}});
    }

    std::string& label() { return fake.windows.back().items[0].text; }

    RunResult run(const std::string& steps, const Files& files = {}) {
        const MemoryPictures pictures(files);
        const Script script = read_script("format: 1\nsteps:\n" + steps, "flow.yaml", &pictures);
        Silence journal;
        return play(script, pictures, fake.desktop(), journal, options).result;
    }

    Received typed() const {
        Received lines = fake.received;
        std::erase_if(lines, [](const std::string& line) { return !line.starts_with("type"); });
        return lines;
    }

    FakeDesktop fake;
    OneKey key;
    PlayOptions options{.timeout = 4s, .ledger = &key};
    int left = 3;
};

}  // namespace

TEST_CASE("A repeat ends with its condition, and fails at its bound") {
    const int bound = GENERATE(2, 3, 9);
    Inbox inbox;
    const RunResult result = inbox.run("- repeat: {times: " + std::to_string(bound) +
                                       ", while: {absent: All done}, steps: {click: Archive}}");
    CHECK(result.status == (bound < 3 ? Status::failed : Status::passed));
    CHECK(inbox.left == std::max(3 - bound, 0));
}

TEST_CASE("Arguments hold within their flow alone, and what was read outlasts it") {
    Inbox inbox;
    const Files files{{"flow:a/outer.yaml",
                       "format: 1\nvars: {X: unused, Y: usual}\nsteps:\n- type: ${X} ${Y}\n"
                       "- run_flow: {file: ../inner.yaml, vars: {X: '${X}${X}'}}\n- type: ${X}"},
                      {"flow:inner.yaml", "format: 1\nsteps:\n- type: ${X}\n- read: {text: Letters left *, into: N}"}};
    inbox.options.variables = {{"X", "top"}};
    const RunResult result =
        inbox.run("- run_flow: {file: a/outer.yaml, vars: {X: '\\${Y}'}}\n- type: ${X} ${N}", files);
    INFO(result.message);
    CHECK(inbox.typed() == Received{"type ${Y} usual", "type ${Y}${Y}", "type ${Y}", "type top 3"});
    CHECK(result.steps.at(1).file == "inner.yaml");
}

TEST_CASE("An optional step is skipped only for want of its target") {
    Inbox inbox;
    const RunResult result =
        inbox.run("- {click: Dismiss, optional: true}\n- {click: Archive, optional: true, then: Sent}");
    CHECK(result.steps.at(0).status == Status::skipped);
    CHECK(result.reason == Reason::effect_missing);
}

TEST_CASE("A condition that another program hides is not taken for false") {
    Inbox inbox;
    inbox.fake.windows.push_front({.id = 2, .box = {40, 40, 300, 50}, .ours = false});
    CHECK(inbox.run("- {type: a, when: Letters left 3}").reason == Reason::expectation_failed);
    CHECK(inbox.typed().empty());
}

TEST_CASE("A key is unknown from before its input until its effect, and open again if nothing is sent") {
    Inbox inbox;
    Work at_input = Work::open;
    inbox.fake.before_freeze = [&] { at_input = inbox.key.work; };
    SECTION("the effect comes") {
        CHECK(inbox.run("- {click: Archive, once: k, then: Letters left 2}").status == Status::passed);
        CHECK(inbox.key.work == Work::done);
    }
    SECTION("it does not") {
        CHECK(inbox.run("- {click: Archive, once: k, then: Sent}").reason == Reason::effect_missing);
        CHECK(inbox.key.work == Work::unknown);
    }
    SECTION("the button goes at the last moment") {
        inbox.fake.before_freeze = [&] {
            at_input = inbox.key.work;
            inbox.fake.windows.back().items.resize(1);
        };
        CHECK(inbox.run("- {click: Archive, once: k}").reason == Reason::target_missing);
        CHECK(inbox.key.work == Work::open);
    }
    CHECK(at_input == Work::unknown);
}

TEST_CASE("A probe never overrules a run that is still at work") {
    Inbox inbox;
    inbox.key.work = Work::busy;
    CHECK(inbox.run("- {click: Archive, once: k, probe: All done}").reason == Reason::outcome_unknown);
    CHECK(inbox.fake.received.empty());
}

TEST_CASE("A stop that comes after the guards have decided lets no input out") {
    Inbox inbox;
    inbox.fake.before_freeze = request_stop;
    const RunResult result = inbox.run("- {click: Archive, once: k}");
    clear_stop_request();
    CHECK(result.status == Status::interrupted);
    CHECK(inbox.fake.received.empty());
    CHECK(inbox.key.work == Work::open);
}

}  // namespace stillclick::testing
