#include <fmt/core.h>
#include <unistd.h>

#include "studio.hpp"

#include "base/files.hpp"

namespace stillclick::testing {

TEST_CASE("A long press, a held key, a stroke and a spin box's arrow arrive as they were given", "[gestures]") {
    Studio studio;
    Fixture app("gestures");
    studio.record(app, [&] {
        studio.await_window("Gestures");
        const Point pad = app.place("pad").tl() + Point(60, 40);
        studio.hand.move(pad);
        studio.hand.perform("mousedown 1 sleep 1.6 mouseup 1 sleep 0.6 keydown Up sleep 1.6 keyup Up sleep 0.9");
        studio.hand.perform(
            "mousedown 1 sleep 0.1 mousemove_relative 100 0 sleep 0.1 mousemove_relative 0 80 sleep 0.1 "
            "mousemove_relative -- -100 -80 sleep 0.1 mouseup 1 sleep 0.3");
        const Rect depth = app.place("Depth");
        studio.hand.click(Point(depth.br().x - 7, depth.y + 6));
    });
    const Events given{"long press", "long key", "stroke 101x81", "depth 1"};
    REQUIRE(app.events() == given);
    app.reset();
    CHECK(studio.replay().passed());
    CHECK(app.events() == given);
}

TEST_CASE("A click behind a modal dialog is no step, and closing the dialog by its frame is one", "[gestures]") {
    Studio studio;
    Fixture app("gestures");
    studio.record(app, [&] {
        studio.await_window("Gestures");
        studio.hand.click(app.place("Show notes"));
        const Rect dialog = studio.await_window("Notes");
        studio.hand.click(app.place("Keep"));
        studio.hand.click(Point(dialog.br().x - 9, dialog.y - 10));
        app.wait_for("notes closed");
    });
    CHECK(studio.script_has("close: Notes"));
    CHECK_FALSE(studio.script_has("Keep"));
    app.reset();
    CHECK(studio.replay().passed());
    CHECK(app.events() == Events{"notes closed"});
}

TEST_CASE("A splash screen counts as starting, and the app is not ended while it works", "[gestures]") {
    Studio studio;
    Fixture app("gestures", "--splash 4 --work 1.5");
    studio.write(app.command(), "steps:\n  - {click: Keep, timeout: 3s}");
    CHECK(studio.replay_in_sandbox().passed());
    CHECK(app.events() == Events{"kept"});
}

TEST_CASE("The sandbox has an accessibility tree whatever the caller's environment says", "[gestures]") {
    Studio studio;
    Fixture app(GENERATE("form_gtk3", "form_gtk4"));
    studio.write(app.command(), "steps:\n  - {click: Save, via: accessibility, then: Saved*}");
    CHECK(studio.replay_in_sandbox({}, {{"NO_AT_BRIDGE", "1"}, {"GTK_A11Y", "none"}}).passed());
    CHECK(app.events() == Events{"save name= password= as account-A"});
}

TEST_CASE("Chromium names an icon with no flag, and takes a double click for one", "[gestures]") {
    Studio studio;
    const std::string page = studio.desk.folder() / "page.html";
    write_file(page, R"(<title>Stars</title><button aria-label="Star it" ondblclick="document.title = 'Starred'"
                        style="width: 40px; height: 40px"><svg width="16" height="16"><circle cx="8" cy="8" r="7"/></svg></button>)");
    const std::string browse = fmt::format(
        "exec chromium {} --app=file://$0 --user-data-dir=\"$HOME/.browser\" --disable-gpu --disable-quic "
        "--no-first-run "
        "--disable-background-networking --disable-component-update --disable-sync",
        geteuid() == 0 ? "--no-sandbox --test-type" : "");
    studio.write({"sh", "-c", browse, page}, "steps:\n  - {double_click: Star it, then: {window: Starred}}");
    CHECK(studio.replay_in_sandbox().passed());
}

TEST_CASE("Enter that follows a typed path at once still saves from a file chooser", "[gestures]") {
    Studio studio;
    const std::string file = studio.desk.folder() / "diary.txt";
    studio.write({"mousepad", "--disable-server"}, fmt::format(R"(steps:
  - type: Dear diary
  - press: ctrl+s
    then: {{window: Save As}}
  - press: ctrl+a
  - type: {}
  - press: enter)",
                                                               file));
    CHECK(studio.replay_in_sandbox().passed());
    CHECK(read_file(file).value_or("").starts_with("Dear diary"));
}

}  // namespace stillclick::testing
