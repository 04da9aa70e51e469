// What every back end has to do, judged by what real apps received. Nothing here knows the platform.
#include <cstdlib>
#include <future>

#include "base/errors.hpp"
#include "platform/stop.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

using namespace stillclick;
using namespace stillclick::testing;

TEST_CASE("a window is seen as it is, and a click changes only what it changes") {
    Rig rig(GENERATE(from_range(this_system.places)));
    const Fixture app("confirm_export");
    const Window window = rig.open(app);
    CHECK(window.title == "确认导出");
    CHECK(window.kind == WindowKind::main);
    CHECK(window.box == app.place("window"));
    CHECK(encloses(window.outer, window.box));
    CHECK(rig.desktop().app.owns(window.process));

    const Rect status(100, 96, 180, 44);
    const Window before = *first_window(rig.until("the paint", [](const Scene& scene) {
        const Image& pixels = first_window(scene)->pixels;
        return pixels.at<cv::Vec4b>(138, 2)[0] > 0 && pixels.at<cv::Vec4b>(40, 140) != pixels.at<cv::Vec4b>(138, 2);
    }));
    const uint64_t hash = pixel_hash(before.pixels);
    rig.click(centre(app.place("button")));
    Image previous = before.pixels;
    const Scene after = rig.until("the status", [&](const Scene& scene) {
        const Window& now = *first_window(scene);
        Image patched = previous.clone();
        for (const Rect& box : now.changed) now.pixels(box).copyTo(patched(box));
        REQUIRE(pixel_hash(patched) == pixel_hash(now.pixels));
        REQUIRE(now.changed.empty() == (now.pixels.data == previous.data));
        previous = now.pixels;
        return std::ranges::any_of(now.changed, [&](const Rect& box) { return encloses(status, box); });
    });
    CHECK(app.events() == Events{"export as account-A"});
    CHECK(after.pointer == centre(app.place("button")));
    CHECK(pixel_hash(before.pixels) == hash);
}

TEST_CASE("buttons, the wheel, modifiers and drags arrive where they were sent") {
    Rig rig(GENERATE(from_range(this_system.places)));
    const Fixture pad("pad");
    const Window window = rig.open(pad);
    const Point corner = pad.place("canvas").tl();
    Input& input = rig.desktop().input;
    // A back end without windows can only allow time for a press to be handed on, which a busy machine may outlast.
    const auto await = [&](const std::string& event) {
        if (rig.desktop().windows == nullptr) pad.wait_for(event);
    };
    rig.click(corner + Point(10, 10));
    await("click left 10 10");
    rig.click(corner + Point(50, 10), Button::middle);
    await("click middle 50 10");
    input.key("ctrl", true);
    rig.click(corner + Point(90, 10), Button::right);
    await("click ctrl+right 90 10");
    input.key("ctrl", false);
    input.wheel({0, 1});
    input.wheel({0, -1});
    REQUIRE(input.delivered(in(patience)));
    await("wheel up 90 10");
    input.move(corner + Point(20, 100));
    input.button(Button::left, true);
    REQUIRE(input.delivered(in(patience)));
    input.move(corner + Point(200, 120));
    input.button(Button::left, false);
    REQUIRE(input.delivered(in(patience)));
    if (Windows* windows = rig.desktop().windows) {
        REQUIRE(windows->caught_up(window.id, in(patience)) == Answer::yes);
    } else {
        pad.wait_for("drag left 20 100 to 200 120");
    }
    CHECK(pad.events() == Events{"click left 10 10", "click middle 50 10", "click ctrl+right 90 10", "wheel down 90 10",
                                 "wheel up 90 10", "drag left 20 100 to 200 120"});
}

TEST_CASE("capitals, signs and chords arrive as they were sent") {
    Rig rig(GENERATE(Place::desktop, Place::vnc));
    const Fixture form("form_" + this_system.toolkits.front());
    rig.open(form);
    rig.click(centre(form.place("Name")));
    rig.type("old");
    rig.press("shift+home");
    rig.type("Az ~<@_|>/é");
    rig.press("shift+q");
    rig.click(centre(form.place("Save")));
    CHECK(eventually([&] { return !form.events("save").empty(); }));
    CHECK(form.events("save") == Events{"save name=Az ~<@_|>/éQ password= as account-A"});
}

TEST_CASE("once a click is delivered, moving the pointer cannot redirect it") {
    Rig rig(Place::desktop);
    const Fixture pad("pad");
    const Window window = rig.open(pad);
    const Point corner = pad.place("canvas").tl();
    Events expected;
    for (int x = 5; x < 395; x += 13) {
        rig.desktop().screen.frozen([&] {
            rig.desktop().input.move(corner + Point(x, 30));
            rig.desktop().input.button(Button::left, true);
            rig.desktop().input.button(Button::left, false);
        });
        REQUIRE(rig.desktop().input.delivered(in(patience)));
        rig.desktop().input.move({2, 2});
        expected.push_back("click left " + std::to_string(x) + " 30");
    }
    rig.desktop().windows->caught_up(window.id, in(patience));
    CHECK(pad.events() == expected);
}

TEST_CASE("Chinese and emoji reach a slow app whole, and have been handled when it has caught up") {
    const std::string toolkit = GENERATE(from_range(this_system.toolkits));
    CAPTURE(toolkit);
    Rig rig(Place::sandbox);
    const Fixture form("form_" + toolkit, "--key-delay 3");
    const Window window = rig.open(form);
    rig.click(centre(form.place("Name")));
    rig.type(mixed_text());
    REQUIRE(rig.desktop().windows->caught_up(window.id, in(patience)) == Answer::yes);
    CHECK(form.events().back() == "name " + mixed_text());
}

TEST_CASE("a menu is a pop-up of the app, and keys still go to the app") {
    const std::string toolkit = GENERATE(from_range(this_system.toolkits));
    CAPTURE(toolkit);
    Rig rig(Place::sandbox);
    const Fixture form("form_" + toolkit);
    const Window window = rig.open(form);
    rig.click(centre(form.place("File")));
    const Scene scene = rig.until("the menu", [](const Scene& now) { return now.windows.size() == 2 && now.focus; });
    CHECK(scene.windows[0].ours);
    CHECK(scene.windows[0].kind == WindowKind::popup);
    CHECK(scene.windows[1].id == window.id);
    CHECK(scene.focus == window.id);
}

TEST_CASE("pasting A and then B gives A and B") {
    const std::string toolkit = GENERATE(from_range(this_system.toolkits));
    CAPTURE(toolkit);
    Rig rig(Place::sandbox);
    const Fixture form("form_" + toolkit);
    rig.open(form);
    Clipboard& clipboard = *rig.desktop().clipboard;
    rig.click(centre(form.place("Name")));
    CHECK(clipboard.lend("甲 A", [&] { rig.press("ctrl+v"); }, in(patience)));
    rig.press("tab");
    CHECK(clipboard.lend("B", [&] { rig.press("ctrl+v"); }, in(patience)));
    form.wait_for("password length 1");
    rig.click(centre(form.place("Save")));
    form.wait_for("save name=甲 A password=B as account-A");
    CHECK_FALSE(clipboard.text(false, in(patience)));
    CHECK_FALSE(clipboard.lend("C", [] {}, in(50ms)));
}

TEST_CASE("no click goes astray under a flickering window", "[frozen]") {
    const char* given = std::getenv("STILLCLICK_FLICKER_CLICKS");
    const size_t wanted = given ? std::stoul(given) : 300;
    Rig rig(GENERATE(Place::sandbox, Place::bare_display));
    const Fixture pad("pad");
    const Fixture cover("cover", "--box 200 200 200 100 --flicker 2");
    Command both{"sh", "-c", R"("$1" "$2" "$3" "$4" "$5" & shift 5; exec "$@")", "sh"};
    for (const Fixture* app : {&cover, &pad}) std::ranges::copy(app->command(), std::back_inserter(both));
    Desktop& desktop = rig.launch(both);
    const Point target(300, 250);
    const auto on_top = [&](const Scene& scene) {
        const auto top =
            std::ranges::find_if(scene.windows, [&](const Window& one) { return one.outer.contains(target); });
        return top != scene.windows.end() && top->title == "Pad";
    };
    REQUIRE(pad.place("canvas").contains(target));
    cover.place("window");

    size_t refused = 0;
    for (size_t sent = 0; sent < wanted || refused == 0;) {
        bool clicked = false;
        desktop.screen.frozen([&] {
            clicked = on_top(desktop.screen.look());
            if (!clicked) return;
            desktop.input.move(target);
            desktop.input.button(Button::left, true);
            desktop.input.button(Button::left, false);
        });
        REQUIRE(desktop.input.delivered(in(patience)));
        ++(clicked ? sent : refused);
        if (!clicked) desktop.screen.wait_for_change(in(patience));
    }
    CHECK(eventually([&] { return pad.events().size() >= wanted; }));
    CHECK(cover.events().empty());
}

TEST_CASE("the end of the app wakes the waiter once, and its status and last words are kept") {
    Rig rig(GENERATE(Place::sandbox, Place::bare_display));
    Desktop& desktop = rig.launch(this_system.talker);
    rig.until("the end", [&](const Scene&) { return desktop.app.ended().has_value(); });
    CHECK(desktop.app.ended() == "exited with status 70");
    CHECK(desktop.app.output().ends_with("100000\nlast words\n"));
    CHECK(desktop.app.output().size() < 100'000);
    desktop.screen.wait_for_change(in(0s));
    desktop.screen.look();
    CHECK_FALSE(desktop.screen.wait_for_change(in(20ms)));
}

TEST_CASE("a command that cannot be started is named") {
    Rig rig(Place::bare_display);
    CHECK_THROWS_MATCHES(rig.launch({"no-such-program", "$HOME"}), UsageError,
                         Catch::Matchers::Message("cannot start 'no-such-program': No such file or directory"));
}

TEST_CASE("a request to stop ends a wait on another thread") {
    Rig rig(GENERATE(Place::bare_display, Place::vnc));
    Desktop& desktop = rig.launch(this_system.sleeper);
    desktop.screen.look();
    auto waited = std::async(std::launch::async, [&] { return desktop.screen.wait_for_change(Instant::max()); });
    request_stop();
    CHECK_FALSE(waited.get());
    clear_stop_request();
}
