#include <fmt/core.h>

#include "schema/files.hpp"
#include "studio.hpp"

namespace stillclick::testing {

TEST_CASE("A script by hand fills a form in each toolkit, and its text stays text", "[by_hand]") {
    const std::string toolkit = GENERATE("form_gtk3", "form_gtk4", "form_qt", "form_tk");
    INFO(toolkit);
    Studio studio;
    Fixture app(toolkit);
    studio.write(app.command(), R"(account: account-A
steps:
  - fill: {near: Name, with: No}
  - click: Save
    then: Saved No
  - fill: {text: Name, with: 007}
  - press: tab
  - type: 1.10
  - click: {text: Remember me, checked: false}
    then: {text: Remember me, checked: true}
  - click: Save
  - expect: [Saved 007, {absent: Saved No}, {window: Pro*}])");
    CHECK(studio.replay().passed());
    CHECK(app.events("save") ==
          Events{"save name=No password= as account-A", "save name=007 password=1.10 as account-A"});

    app.reset("--account account-A2");
    CHECK(studio.replay({"--timeout", "1s"}).failed_with("account_mismatch"));
    CHECK(app.events().empty());
}

TEST_CASE("A script by hand works rows, menus and dialogs with and without accessibility", "[by_hand]") {
    const std::string mode = GENERATE("", "--no-accessibility");
    INFO(mode);
    Studio studio;
    Fixture app("order_desk", mode + " --delay 300");
    studio.write(app.command(), R"(steps:
  - click: {text: Ship, near: Order 102}
  - expect: Shipped order *
  - click: File
  - hover: Send as
  - click: Letter
  - click: {text: Export, role: button}
    then: {window: Export orders}
  - click: Confirm
    then: {closed: Export orders}
  - expect: Export finished)");
    CHECK(studio.replay().passed());
    CHECK(app.events() == Events{"ship 102 as account-A", "menu Letter", "click Export", "export as account-A"});

    const auto refuses = [&](const std::string& step, const std::string& reason) {
        INFO(step);
        studio.write(app.command(), "steps:\n  - " + step);
        app.reset(mode + " --disabled Total");
        Replay replay = studio.replay({"--timeout", "1s"});
        CHECK(replay.failed_with(reason));
        CHECK(app.events().empty());
        return replay;
    };
    CHECK(refuses("click: Ship", "target_ambiguous").says("4 that fit"));
    CHECK(refuses("click: Exports", "target_missing").says("\"Export\""));
    refuses("click: {text: Ship, near: Order 108}", "target_missing");
    refuses("click: Total", "target_disabled");
    refuses("expect: {absent: Save As}", "expectation_failed");
    refuses("expect: Order 10", "expectation_failed");
    refuses("hover: Save\n    then: Ready", "effect_missing");
}

TEST_CASE("A step may act through accessibility, and fails where there is none", "[by_hand]") {
    Studio studio;
    Fixture app("order_desk");
    studio.write(app.command(), R"(steps:
  - fill: {near: Note, with: Rush}
    via: accessibility
  - click: Save
    via: accessibility
    then: Save done)");
    CHECK(studio.replay().passed());
    CHECK(app.events() == Events{"note Rush", "click Save"});
    app.reset("--no-accessibility");
    CHECK(studio.replay({"--timeout", "1s"}).failed_with("target_missing"));
    CHECK(app.events().empty());
}

TEST_CASE("An image is a target, and a screenshot is a check with masks and a picture of the difference", "[by_hand]") {
    Studio studio;
    Fixture app("order_desk");
    Child& shown = app.start(studio.desk);
    studio.await_window("Orders");
    const auto cut = [&](const Rect& box, const std::string& file) {
        studio.desk.call({"import", "-window", "root", "-crop",
                          fmt::format("{}x{}+{}+{}", box.width, box.height, box.x, box.y), "+repage", "PNG24:" + file});
    };
    cut(app.place("go-next"), "next.png");
    cut(app.place("window"), "window.png");
    const Rect status = app.place("status") - app.place("window").tl();
    shown.end();

    studio.write(app.command(), "steps:\n  - click: {image: next.png}\n    then: Page turned");
    app.reset("--theme Adwaita:dark --scale 1.5 --buttons icon:go-next icon:go-previous");
    CHECK(studio.replay().passed());
    CHECK(app.events() == Events{"click go-next"});
    app.reset("--buttons icon:go-previous");
    CHECK(studio.replay({"--timeout", "1s"}).failed_with("target_missing"));

    studio.write(app.command(), fmt::format("steps:\n  - expect: {{screenshot: window.png, mask: [[{}, {}, {}, {}]]}}",
                                            status.x, status.y, status.width, status.height));
    app.reset();
    CHECK(studio.replay().passed());
    app.reset("--urgent");
    const Replay differing = studio.replay({"--timeout", "1s"});
    CHECK(differing.failed_with("expectation_failed"));
    CHECK(differing.says("diff"));

    const std::string baseline = read_file(studio.desk.folder() / "window.png").value();
    CHECK(studio.replay({"--update", "--timeout", "1s"}).status == 1);
    CHECK(read_file(studio.desk.folder() / "window.png") == baseline);
    CHECK(studio.replay({"--accept", "--timeout", "1s"}).passed());
    CHECK(studio.replay().passed());
}

}  // namespace stillclick::testing
