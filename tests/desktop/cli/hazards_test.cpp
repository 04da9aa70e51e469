#include "studio.hpp"

namespace stillclick::testing {
namespace {

/// The app, cut off from the accessibility bus unless it is to have a tree.
Command command_of(const Fixture& app, bool has_tree) {
    Command command = app.command();
    if (!has_tree)
        command.insert(command.begin(), {"env", "AT_SPI_BUS_ADDRESS=disabled:", "DBUS_SESSION_BUS_ADDRESS=disabled:"});
    return command;
}

Replay run_briefly(Studio& studio, const Variables& environment = {}) {
    return studio.replay_in_sandbox({"--timeout", "3s"}, environment);
}

const std::string fill_and_send = "steps:\n  - fill: {near: Amount, with: '12345'}\n  - click: Send";

}  // namespace

TEST_CASE("A fill that the field does not take stops the run before the form is sent", "[hazards]") {
    const bool has_tree = GENERATE(true, false);
    const std::string change = GENERATE("disabled", "read-only", "short", "completes", "suggests");
    INFO(change << (has_tree ? " with a tree" : " without a tree"));
    Studio studio;
    Fixture app("hazards", "--change " + change);
    studio.write(command_of(app, has_tree), fill_and_send);
    CHECK(run_briefly(studio).status == 1);
    CHECK(app.events().empty());
}

TEST_CASE("A fill allows for the punctuation of a mask", "[hazards]") {
    Studio studio;
    Fixture app("hazards", "--change mask");
    studio.write(command_of(app, GENERATE(true, false)), fill_and_send);
    CHECK(studio.replay_in_sandbox().passed());
    CHECK(app.events() == Events{"send 12-345"});
}

TEST_CASE("A value's line break is no Enter, and the script's own is", "[hazards]") {
    Studio studio;
    Fixture app("hazards");
    const Command command = command_of(app, GENERATE(true, false));
    studio.write(command, "steps:\n  - fill: {near: Amount, with: '${AMOUNT}'}");
    const Replay refused = run_briefly(studio, {{"AMOUNT", "12\n34"}});
    CHECK(refused.status == 1);
    CHECK(refused.says("line break"));
    CHECK(app.events().empty());
    studio.write(command, "steps:\n  - fill: {near: Amount, with: \"12\\n\"}");
    CHECK(studio.replay_in_sandbox().passed());
    CHECK(app.events() == Events{"enter 12"});
}

TEST_CASE("A wrapped message is found whole, and is not absent", "[hazards]") {
    Studio studio;
    Fixture app("hazards", "--scene message");
    const Command command = command_of(app, GENERATE(true, false));
    studio.write(command,
                 "steps:\n  - expect: [The card was declined by the issuing bank, {absent: The card was accepted}]");
    CHECK(studio.replay_in_sandbox().passed());
    studio.write(command, "steps:\n  - expect: {absent: The card was declined by the issuing bank}");
    CHECK(run_briefly(studio).failed_with("expectation_failed"));
}

TEST_CASE("A message that has too little room is not absent", "[hazards]") {
    Studio studio;
    Fixture app("hazards", "--scene message --change cut");
    studio.write(app.command(), "steps:\n  - expect: {absent: The card was declined by the issuing bank}");
    CHECK(run_briefly(studio).failed_with("expectation_failed"));
}

TEST_CASE("Twins are told apart by their column, parent or group", "[hazards]") {
    const auto [scene, target, event] = GENERATE(table<std::string, std::string, std::string>(
        {{"table", "{text: '0', near: Latch, under: Packed}", "Latch Packed"},
         {"tree", "{text: Drafts, under: Projects}", "Projects/Drafts"},
         {"groups", "{text: Change, within: Delivery}", "delivery"},
         {"groups", "{text: Change, under: Billing}", "billing"}}));
    const bool has_tree = GENERATE(true, false);
    INFO(target << (has_tree ? " with a tree" : " without a tree"));
    Studio studio;
    Fixture app("hazards", "--scene " + scene);
    studio.write(command_of(app, has_tree), "steps:\n  - click: " + target);
    CHECK(studio.replay_in_sandbox().passed());
    CHECK(app.events() == Events{event});
}

TEST_CASE("A recorded cell or cut-off name is found again after its list has been reordered", "[hazards]") {
    const auto [scene, place, event] = GENERATE(table<std::string, std::string, std::string>(
        {{"table", "cell", "Latch Packed"}, {"long_names", "second", "2042"}}));
    Studio studio;
    Fixture app("hazards", "--scene " + scene);
    studio.record(app, [&, name = place] {
        studio.await_window("Hazards");
        studio.hand.click(app.place(name));
    });
    REQUIRE(app.events() == Events{event});
    app.reset("--scene " + scene + " --change order");
    INFO(studio.script());
    CHECK(studio.replay().passed());
    CHECK(app.events() == Events{event});
}

TEST_CASE("A recorded button gets no click in another row or behind a backdrop", "[hazards]") {
    const auto [scene, place] =
        GENERATE(table<std::string, std::string>({{"lone_row", "Delete"}, {"backdrop", "Dispatch"}}));
    Studio studio;
    Fixture app("hazards", "--scene " + scene);
    const std::string said = studio.record(command_of(app, GENERATE(true, false)), [&, name = place] {
        studio.await_window("Hazards");
        studio.hand.click(app.place(name));
    });
    REQUIRE(app.events().size() == 1);
    CHECK(said.find("Nothing is checked") != std::string::npos);
    app.reset("--scene " + scene + " --change other");
    INFO(studio.script());
    CHECK(studio.replay_briefly().status == 1);
    CHECK(app.events().empty());
}

TEST_CASE("A written step scrolls to its target, and the wheel changes no control", "[hazards]") {
    Studio studio;
    Fixture app("hazards", "--scene long_form");
    studio.write(app.command(), "steps:\n  - scroll: {down: 2}\n  - click: Submit");
    CHECK(studio.replay_in_sandbox().passed());
    CHECK(app.events() == Events{"submit"});
}

TEST_CASE("A mere mention of the account does not count, and the message gives the line to add", "[hazards]") {
    Studio studio;
    Fixture app("hazards", "--scene lone_row");
    studio.write(command_of(app, GENERATE(true, false)), "account: alice\nsteps:\n  - click: Delete");
    CHECK(studio.replay_in_sandbox().passed());
    app.reset("--scene lone_row --change other");
    const Replay refused = run_briefly(studio);
    CHECK(refused.failed_with("account_mismatch"));
    CHECK(refused.says("account_in: 'Packed by ${account}'"));
    CHECK(app.events().empty());
}

TEST_CASE("Accepting replaces only the check that failed, and only with one of its kind", "[hazards]") {
    Studio studio;
    Fixture app("hazards", "--scene late_paint --change silent");
    studio.write(app.command(), "steps:\n  - click: Count\n    then: [Counted, {absent: Failed}]");
    CHECK(studio.replay_in_sandbox({"--accept", "--timeout", "2s"}).failed_with("effect_missing"));
    CHECK(studio.script_has("Counted"));
    app.reset("--scene late_paint --change other");
    CHECK(studio.replay_in_sandbox({"--accept", "--timeout", "2s"}).passed());
    CHECK(studio.script_has("Noted"));
    CHECK(studio.script_has("absent: Failed"));
}

TEST_CASE("A screenshot after an input is of the app's answer", "[hazards]") {
    Studio studio;
    Fixture app("hazards", "--scene late_paint");
    studio.write(app.command(), "steps:\n  - expect: {screenshot: waiting.png}");
    REQUIRE(studio.replay_in_sandbox({"--accept"}).passed());
    studio.write(app.command(), "steps:\n  - press: space\n    then: {screenshot: waiting.png}");
    CHECK(run_briefly(studio).failed_with("effect_missing"));
}

}  // namespace stillclick::testing
