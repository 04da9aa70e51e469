#include <fmt/core.h>

#include <csignal>

#include "studio.hpp"

namespace stillclick::testing {
namespace {

/// The order desk, with one click recorded.
struct OneClick {
    explicit OneClick(const std::string& widget, const std::string& options = "") : app("order_desk", options) {
        studio.record(app, [&] { studio.hand.click(app.place(widget)); });
    }

    void passes(const std::string& options, const Events& events) {
        INFO(options);
        app.reset(options);
        CHECK(studio.replay().passed());
        CHECK(app.events() == events);
    }

    Replay refuses(const std::string& options, const std::string& reason) {
        INFO(options);
        app.reset(options);
        Replay replay = studio.replay({"--timeout", "1500ms"});
        CHECK(replay.failed_with(reason));
        CHECK(replay.says("none was sent"));
        CHECK(app.events().empty());
        return replay;
    }

    Studio studio;
    Fixture app;
};

}  // namespace

TEST_CASE("Lookalike: Save As is not Save, and the failure names it", "[pointer][faults]") {
    OneClick click("Save");
    CHECK(click.refuses("--buttons 'Save As' Total", "target_missing").says("Save As"));
    click.refuses("--buttons 'Save As' Total --font 'DejaVu Serif 12' --no-accessibility", "target_missing");
}

TEST_CASE("Twins, late row and scrolled list: the recorded row is the one", "[pointer][faults]") {
    OneClick click("Ship 103");
    const Events shipped{"ship 103 as account-A"};
    click.passes("--orders 104 103 102 101", shipped);
    for (const char* moment : {"start+20", "start+100", "start+200"}) {
        click.passes(fmt::format("--orders 101 102 104 --late-order 103 --late-row-at {}", moment), shipped);
    }
    click.passes("--orders 1 2 3 4 5 6 7 8 9 10 11 12 13 14 103 --more-orders 20", shipped);
}

TEST_CASE("Behind a modal: nothing is sent, and the dialog is named", "[pointer][faults]") {
    OneClick click("Save");
    CHECK(click.refuses("--popup-at start", "target_covered").says("Update available"));

    click.studio.edit(
        "steps:", "interruptions:\n  - when: {window: Update available}\n    dismiss:\n      - click: Later\nsteps:");
    click.passes("--popup-at start", {"popup Later", "click Save"});
    CHECK(click.refuses("--popup-at start --popup-title Survey", "target_covered").says("Survey"));
}

TEST_CASE("Disabled for now: one click, once it is enabled", "[pointer][faults]") {
    OneClick click("Save", "--no-accessibility");
    click.passes("--no-accessibility --disabled Save --enable-at start+800", {"click Save"});
    click.refuses("--no-accessibility --disabled Save", "target_disabled");
}

TEST_CASE("Colour alone: red is not green", "[pointer][faults]") {
    OneClick click("Run");
    click.passes("--theme Adwaita:dark", {"click Run"});
    click.refuses("--signal red", "target_changed");
}

TEST_CASE("A sliding target is clicked once it is at rest", "[pointer]") {
    Studio studio;
    Fixture app("order_desk");
    studio.record(app, [&] {
        for (const char* name : {"Save", "Archive"}) studio.hand.click(app.place(name));
    });
    app.reset("--slide-at 'click Save' --delay 100");
    CHECK(studio.replay().passed());
    CHECK(app.events() == Events{"click Save", "click Archive"});
}

TEST_CASE("Another program's window over the target gets no click", "[pointer]") {
    OneClick click("Save");
    const Rect button = click.app.place("Save");
    Fixture cover("cover",
                  fmt::format("--box {} {} {} {} --text Save", button.x, button.y, button.width, button.height));
    cover.start(click.studio.desk);
    click.refuses("", "target_covered");
    CHECK(cover.events().empty());
}

TEST_CASE("Two monitors: the app may be on the second", "[pointer][faults]") {
    OneClick click("Save");
    click.studio.desk.call({"xrandr", "--setmonitor", "left", "640/170x900/240+0+0", "none"});
    click.studio.desk.call({"xrandr", "--setmonitor", "right", "640/170x900/240+640+0", "none"});
    click.passes("--position 680 60", {"click Save"});
    click.app.start(click.studio.desk);
    CHECK(click.app.place("window").x >= 640);
}

TEST_CASE("Hover: a submenu is opened again, and a tooltip is no effect", "[pointer][faults]") {
    Studio studio;
    Fixture app("order_desk");
    studio.record(app, [&] {
        studio.hand.click(app.place("Total"));
        studio.hand.move(centre(app.place("Total")) + Point(2, 0));
        studio.hand.perform("sleep 1");
        studio.hand.click(app.place("File"));
        studio.hand.move(centre(app.place("Send as")));
        studio.hand.click(app.place("Parcel"));
    });
    CHECK(studio.script_has("hover: Send as"));
    CHECK_FALSE(studio.script_has("Add up"));
    for (const char* look : {"", "--theme Adwaita:dark --font 'DejaVu Sans 12'"}) {
        app.reset(look);
        CHECK(studio.replay().passed());
        CHECK(app.events() == Events{"click Total", "menu Parcel"});
    }
}

TEST_CASE("Menu closes: nothing lands beneath it", "[pointer][faults]") {
    Studio studio;
    Fixture app("order_desk");
    studio.record(app, [&] {
        for (const char* name : {"File", "Print"}) studio.hand.click(app.place(name));
    });
    for (const int delay : {1, 15, 30, 60}) {
        app.reset(fmt::format("--close-menu-at 'menu open+{}'", delay));
        const Replay replay = studio.replay({"--timeout", "1s"});
        const bool was_chosen = app.events() == Events{"menu Print"};
        // On a busy machine the answer to the right click may take longer than the timeout.
        CHECK((was_chosen || (app.events().empty() && !replay.passed())));
    }
}

TEST_CASE("Flat target, drag and double click: each gesture arrives as it was made", "[pointer][faults]") {
    Studio studio;
    Fixture app("pad");
    studio.record(app, [&] {
        const Point origin = app.place("canvas").tl();
        studio.hand.click(origin + Point(50, 60));
        studio.hand.drag(origin + Point(90, 60), origin + Point(92, 61));
        studio.hand.double_click(origin + Point(130, 100));
        studio.hand.perform(
            fmt::format("mousemove {} {} click 1 sleep 0.1 mousemove_relative 9 0 click 1 sleep 0.6 click 1 sleep 0.6",
                        origin.x + 200, origin.y + 30));
        studio.hand.click(origin + Point(20, 200), Button::right);
        studio.hand.click(origin + Point(60, 200), Button::middle);
        studio.hand.perform("mousemove_relative 40 0 keydown ctrl click 1 keyup ctrl sleep 0.3");
        studio.hand.scroll(origin + Point(300, 120), 3);
        studio.hand.drag(origin + Point(250, 150), origin + Point(350, 210));
        studio.hand.drag(centre(app.place("Parcel")), centre(app.place("Basket")));
    });
    const Events shown = app.events();
    REQUIRE(shown.size() == 15);
    CHECK(app.events("double").size() == 1);
    for (const char* options : {"", "--banner Notice --swap"}) {
        app.reset(options);
        CHECK(studio.replay().passed());
        CHECK(app.events() == shown);
    }
}

TEST_CASE("Stuck keys: a run that is stopped in mid-drag leaves nothing held", "[pointer][faults]") {
    Studio studio;
    Fixture app("pad");
    std::string steps = "steps:\n";
    for (int count = 0; count < 100; ++count) {
        steps += "  - drag: {from: {role: area, at: [50, 50]}, by: [200, 100]}\n    holding: ctrl+shift\n";
    }
    studio.write(app.command(), steps);
    const auto is_held = [&] {
        return studio.desk.call({"xinput", "query-state", "Virtual core XTEST pointer"}).find("=down") !=
                   std::string::npos ||
               studio.desk.call({"xinput", "query-state", "Virtual core XTEST keyboard"}).find("=down") !=
                   std::string::npos;
    };
    for (const int signal : {SIGINT, SIGKILL}) {
        Child& player = studio.start_replay();
        wait_until("a drag", is_held);
        player.signal(signal);
        CHECK(player.wait() == 128 + signal);
        CHECK(eventually([&] { return !is_held(); }));
    }
}

TEST_CASE("The reference case holds on a real desktop", "[pointer]") {
    Studio studio;
    Fixture app("confirm_export");
    for (const Point point : {Point(140, 60), Point(100, 40)}) {
        app.reset();
        studio.record(app, [&] { studio.hand.click(app.place("window").tl() + point); }, {"--account", "account-A"});
        CHECK(studio.script_has("window: 确认导出"));
        CHECK(studio.script_has("then: 导出完成"));
        app.reset();
        CHECK(studio.replay().passed());
        CHECK(app.events() == Events{"export as account-A"});
    }
    const auto refuses = [&](const std::string& options, const std::string& reason) {
        app.reset(options);
        CHECK(studio.replay({"--timeout", "1s"}).failed_with(reason));
        CHECK(app.events().empty());
    };
    refuses("--account account-B", "account_mismatch");
    refuses("--title 确认删除", "window_mismatch");
    studio.edit("click: 导出", "click: {text: 导出, at: [95, 20]}");
    refuses("", "target_missing");
}

}  // namespace stillclick::testing
