// What the contract does not ask, or what is done otherwise on Windows.
#include <fmt/core.h>

#include <atomic>

#include "base/errors.hpp"
#include "desktop/platform/rig.hpp"
#include "person.hpp"
#include "platform/widgets.hpp"
#include "platform/win32/processes.hpp"
#include "platform/win32/typist.hpp"
#include "schema/files.hpp"
#include "support/catch.hpp"

namespace stillclick::testing {
namespace {

Completed run_tool(const std::string& name, const Command& words = {}) {
    Command command = fixture_program(name);
    command.insert(command.end(), words.begin(), words.end());
    return run_external({command, current_environment(), {}, patience});
}

TEST_CASE("words reach a program as they are") {
    const Command words{"", "a b", "C:\\a b\\", "say \"hi\"", "\\\\\"", "中文 😀", "%PATH%", "a&b", "*"};
    std::string expected;
    for (const std::string& word : words) expected += "[" + word + "]";
    CHECK(run_tool("echo", words).output == expected);
}

TEST_CASE("a batch file, whose words cmd would read, is not started") {
    const Scratch folder;
    write_file(folder / "tool.bat", "echo %1");
    const std::string name = GENERATE("./tool.bat", "./TOOL.BAT.");
    CHECK_THROWS_WITH(run_external({{name, "a&b"}, current_environment(), folder.path()}),
                      "cannot start '" + name + "': a batch file needs cmd /c before it");
}

TEST_CASE("a crash is told from an exit") {
    const Completed crashed = run_tool("crash");
    CHECK_FALSE(crashed.status);
    CHECK(crashed.ending == "was ended by exception 0xC0000005");
}

TEST_CASE("what a program leaves running ends with its job") {
    Completed done = run_tool("leave_child");
    const win32::Handle child = win32::open_process(std::stoi(done.output));
    CHECK_FALSE(win32::wait_signalled(child.get(), common::within(0s)));
    done.leftovers.reset();
    CHECK(win32::wait_signalled(child.get(), common::within(patience)));
}

TEST_CASE("each pixel of a screen of any width has a coordinate that leads back to it") {
    for (const int extent : {1, 1080, 1366, 5760, 15360}) {
        int wrong = 0;
        for (int pixel = 0; pixel < extent; ++pixel)
            wrong += int64_t{win32::absolute_coordinate(pixel, extent)} * extent / 65536 != pixel;
        CHECK(wrong == 0);
    }
}

TEST_CASE("input that another program would get is an error, and none of it is sent") {
    Rig rig(Place::desktop);
    const Fixture pad("pad");
    const Window window = rig.open(pad);
    const Fixture thief("cover", "--box 200 200 100 100 --thief");
    const Child other(thief.command(), {}, {});
    const Scene scene = rig.until("the theft", [&](const Scene& now) { return now.focus && now.focus != window.id; });
    Input& input = rig.desktop().input;
    CHECK_THROWS_WITH(rig.type("a"), "nothing was sent: a window of another program (fixture) has the focus");
    const auto click_both = [&] {
        rig.click({150, 150});
        rig.click({250, 250});
    };
    CHECK_THROWS_WITH(rig.desktop().screen.frozen(click_both),
                      "nothing was sent: a window of another program (fixture) is under the pointer");
    CHECK_THROWS_WITH(input.move({-5, scene.size.height}), "nothing was sent: the point is on no monitor");

    const Window covered = *first_window(rig.desktop().screen.look());
    CHECK(covered.pixels.at<cv::Vec4b>(Point(250, 250) - covered.box.tl()) == cv::Vec4b(0, 0, 0, 255));
    REQUIRE(rig.desktop().windows->caught_up(window.id, in(patience)) == Answer::yes);
    REQUIRE(rig.desktop().windows->caught_up(scene.focus, in(patience)) == Answer::yes);
    CHECK(pad.events().empty());
    CHECK(thief.events().empty());
}

TEST_CASE("a modifier that a person holds stops the input, and what is held is let go at the end") {
    Rig rig(Place::desktop);
    const Fixture pad("pad");
    rig.open(pad);
    {
        Person person;
        person.input.key("ctrl", true);
        CHECK_THROWS_WITH(rig.click(centre(pad.place("canvas"))), "nothing was sent: ctrl is held down");
    }
    rig.click(pad.place("canvas").tl());
    pad.wait_for("click left 0 0");
    CHECK(pad.events().size() == 1);
}

TEST_CASE("widgets are read and worked through MSAA, and a password is not given away") {
    Rig rig(Place::desktop);
    const Fixture form("form_win32");
    const Window window = rig.open(form);
    Widgets& tree = *rig.desktop().widgets;
    const auto widget = [&](Role role, const std::string& name) {
        const auto all = tree.in(window, in(patience));
        const auto found = std::ranges::find_if(all, [&](auto& one) { return one.role == role && one.name == name; });
        REQUIRE(found != all.end());
        return *found;
    };
    REQUIRE(tree.set_text(widget(Role::text, "Name"), "甲 A", in(patience)));
    CHECK(widget(Role::text, "Name").value == "甲 A");
    rig.click(centre(form.place("Password")));
    rig.type("secret");
    rig.click(centre(form.place("Remember me")));
    REQUIRE(rig.desktop().windows->caught_up(window.id, in(patience)) == Answer::yes);
    CHECK(widget(Role::text, "Password").password);
    CHECK(widget(Role::text, "Password").value.empty());
    CHECK(widget(Role::checkbox, "Remember me").checked);
    CHECK(widget(Role::button, "Save").box + window.box.tl() == form.place("Save"));
    CHECK(widget(Role::label, "Signed in as account-A").enabled);
    CHECK(encloses(window.box, form.place("File")));
}

TEST_CASE("the clipboard gets back what it held") {
    Rig rig(Place::desktop);
    const Fixture form("form_win32");
    rig.open(form);
    rig.type("mine");
    for (const char* chord : {"shift+home", "ctrl+x"}) rig.press(chord);
    Clipboard& clipboard = *rig.desktop().clipboard;
    REQUIRE(clipboard.text(false, in(patience)) == "mine");
    CHECK(clipboard.lend("lent", [&] { rig.press("ctrl+v"); }, in(patience)));
    CHECK(form.events().back() == "name lent");
    CHECK(clipboard.text(false, in(patience)) == "mine");
}

TEST_CASE("the tap hears a person, and a hotkey does not reach the app") {
    Rig rig(Place::desktop);
    const Fixture app("cover", "--box 200 200 100 100");
    std::atomic<bool> pressed = false;
    const Window window =
        rig.open(app.command(), {.hotkeys = {{Chord::parse("shift+escape"), [&] { pressed = true; }}}});
    const auto tap = rig.session().tap();
    Person person;
    person.click({250, 250});
    person.input.wheel({0, 1});
    for (const char* chord : {"shift+a", "?", "ctrl+s", "left", "shift+escape"}) person.press(chord);
    person.type("中😀");
    Events heard;
    for (const auto& [at, what] : tap->take()) {
        if (const auto* key = std::get_if<KeyPressed>(&what)) heard.push_back(key->chord.spelled() + " " + key->text);
        if (const auto* wheel = std::get_if<WheelTurned>(&what))
            heard.push_back(fmt::format("wheel {}", wheel->notches.y));
        if (const auto* button = std::get_if<ButtonChanged>(&what))
            heard.push_back(fmt::format("{} {} {}", button->down ? "down" : "up", button->at.x, button->at.y));
    }
    CHECK(heard == Events{"down 250 250", "up 250 250", "wheel 1", "shift+a A", "? ?", "ctrl+s ", "left ",
                          "shift+escape ", " 中", " 😀"});
    CHECK(eventually([&] { return pressed.load(); }));
    REQUIRE(rig.desktop().windows->caught_up(window.id, in(patience)) == Answer::yes);
    CHECK(app.events(fmt::format("key {}", VK_LEFT)).size() == 1);
    CHECK(std::ranges::count(app.events(), fmt::format("key {}", VK_ESCAPE)) == 0);
}

TEST_CASE("a dead key and the next make one character") {
    CHECK(win32::accented(U'´', U"e") == "é");
    CHECK(win32::accented(U'´', U"é") == "é");
    CHECK(win32::accented(U'΄', U"α") == "ά");
    CHECK(win32::accented(U'^', U" ") == "^");
    CHECK(win32::accented(U'~', U"q") == "~q");
}

}  // namespace
}  // namespace stillclick::testing
