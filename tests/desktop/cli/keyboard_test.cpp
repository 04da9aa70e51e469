#include "studio.hpp"
#include "support/input_method.hpp"

namespace stillclick::testing {
namespace {

std::string saved(const std::string& name, const std::string& password = "") {
    return "save name=" + name + " password=" + password + " as account-A";
}

void copy(Desk& desk, const std::string& text, const std::string& selection = "clipboard") {
    desk.start({"sh", "-c", "printf %s \"$0\" | xclip -quiet -selection $1", text, selection});
    wait_until("the clipboard", [&] { return desk.run({"xclip", "-o", "-selection", selection}).output == text; });
}

}  // namespace

TEST_CASE("Layouts and locks: text recorded under one layout is the same under each", "[keyboard][faults]") {
    const std::string text = "/ @ z y â € ß";
    Studio studio;
    Fixture app("form_gtk3");
    for (const char* recorded : {"us", "de", "fr"}) {
        studio.desk.call({"setxkbmap", recorded});
        app.reset();
        studio.record(app, [&] {
            studio.hand.click(app.place("Name"));
            studio.hand.type(text);
            studio.hand.click(app.place("Save"));
        });
        REQUIRE(app.events("save") == Events{saved(text)});
        for (const std::string replayed : {"us", "de", "fr"}) {
            INFO(recorded << " to " << replayed);
            studio.desk.call({"setxkbmap", replayed});
            if (replayed == recorded) studio.hand.press("Caps_Lock Num_Lock");
            app.reset();
            CHECK(studio.replay().passed());
            CHECK(app.events("save") == Events{saved(text)});
            if (replayed == recorded) studio.hand.press("Caps_Lock Num_Lock");
        }
    }
}

TEST_CASE("Chinese and emoji: 200 characters reach a slow app in order", "[keyboard][faults]") {
    std::string text;
    for (int index = 0; index < 200; ++index) {
        const int code = 0x4E00 + 37 * index;
        text += index % 10 == 9
                    ? "😀"
                    : std::string{static_cast<char>(0xE0 | code >> 12), static_cast<char>(0x80 | (code >> 6 & 63)),
                                  static_cast<char>(0x80 | (code & 63))};
    }
    Studio studio;
    Fixture app("form_qt", "--key-delay 10");
    studio.write(app.command(), "steps:\n  - fill: {near: Name, with: " + text + "}\n  - click: Save");
    CHECK(studio.replay().passed());
    CHECK(app.events("save") == Events{saved(text)});
}

TEST_CASE("Clipboard: pasted text is kept in the step, and the user's clipboard comes back", "[keyboard][faults]") {
    Studio studio;
    Fixture app("order_desk");
    studio.record(app, [&] {
        studio.hand.click(app.place("Customer"));
        copy(studio.desk, "Alpha Ltd");
        studio.hand.press("ctrl+v Tab");
        copy(studio.desk, "Beta note");
        studio.hand.press("ctrl+v");
    });
    const Events pasted{"customer Alpha Ltd", "note Beta note"};
    REQUIRE(app.events() == pasted);
    copy(studio.desk, "the user's own");
    app.reset();
    CHECK(studio.replay().passed());
    CHECK(app.events() == pasted);
    CHECK(studio.desk.run({"xclip", "-o", "-selection", "clipboard"}).output == "the user's own");
}

TEST_CASE("Text that is pasted from a menu or with the middle button is kept too", "[keyboard]") {
    Studio studio;
    Fixture app("order_desk");
    studio.record(app, [&] {
        copy(studio.desk, "Alpha Ltd");
        const Point field = centre(app.place("Customer"));
        studio.hand.click(field, Button::right);
        studio.hand.click(field + Point(30, 70));
        copy(studio.desk, "Beta note", "primary");
        studio.hand.click(app.place("Note"), Button::middle);
    });
    REQUIRE(app.events() == Events{"customer Alpha Ltd", "note Beta note"});
    app.reset();
    CHECK(studio.replay_in_sandbox().passed());
    CHECK(app.events("customer") == Events{"customer Alpha Ltd"});
    CHECK(app.events("note Beta note").size() == 1);
}

TEST_CASE("Text from an input method is recorded as text, and replays with or without one", "[keyboard]") {
    Studio studio;
    Fixture app("form_gtk3");
    const std::string method = GENERATE("ibus", "fcitx");
    INFO(method);
    start_input_method(studio.desk, method, method);
    studio.record(app, [&] {
        studio.hand.click(app.place("Name"));
        type_until_converted(studio.hand, app);
        studio.hand.press("ctrl+a");
        studio.hand.type("zhongwen ");
        studio.hand.click(app.place("Save"));
    });
    REQUIRE(app.events("save") == Events{saved("中文")});
    CHECK(studio.script_has("type: 中文"));
    app.reset();
    CHECK(studio.replay().passed());
    CHECK(app.events("save") == Events{saved("中文")});
    app.reset();
    CHECK(studio.replay_in_sandbox().passed());
    CHECK(app.events("save") == Events{saved("中文")});
}

TEST_CASE("Caret: a focused field never fails a run", "[keyboard][faults][soak]") {
    Studio studio;
    Fixture app("form_tk");
    studio.record(app, [&] {
        studio.hand.click(app.place("Name"));
        studio.hand.type("Bill");
        studio.hand.perform("sleep 2");
        studio.hand.click(app.place("Save"));
    });
    for (int run = 0; run < repeats(5); ++run) {
        app.reset();
        REQUIRE(studio.replay().passed());
        REQUIRE(app.events("save") == Events{saved("Bill")});
    }
}

TEST_CASE("Password: what is typed into a masked field reaches no file", "[keyboard][faults]") {
    const std::string toolkit = GENERATE("form_gtk3", "form_gtk4", "form_qt", "form_tk");
    INFO(toolkit);
    Studio studio;
    Fixture app(toolkit);
    const std::string output = studio.record(app, [&] {
        studio.hand.click(app.place("Name"));
        studio.hand.type("Robin");
        studio.hand.press("Tab");
        studio.hand.type("hunter2-Xq");
        studio.hand.click(app.place("Remember me"));
        studio.hand.click(app.place("Save"));
    });
    CHECK(output.find("FLOW_PASSWORD") != std::string::npos);
    CHECK(output.find("hunter2") == std::string::npos);
    CHECK(studio.script_has("type: Robin"));

    app.reset();
    CHECK(studio.replay().status == 2);
    const Replay replay = studio.replay({"-v"}, {{"FLOW_PASSWORD", "hunter2-Xq"}});
    CHECK(replay.passed());
    CHECK(app.events("save") == Events{saved("Robin", "hunter2-Xq")});
    CHECK(app.events("remember") == Events{"remember on"});
    CHECK_FALSE(replay.says("hunter2"));
    CHECK_FALSE(studio.any_file_has("hunter2"));
}

TEST_CASE("Password: what is typed at a terminal's silent prompt reaches no file", "[keyboard][faults]") {
    Studio studio;
    const Scratch outside;
    const std::string login =
        "read -p 'User: ' u; read -s -p 'Password: ' p; echo; echo \"$u $p\" >\"$0\"; echo Welcome; read";
    studio.record(
        {"xterm", "-T", "Login", "-fa", "DejaVu Sans Mono", "-fs", "11", "-e", "bash", "-c", login, outside / "got"},
        [&] {
            studio.await_window("Login");
            for (const char* line : {"robin", "hunter2-Xq"}) {
                studio.hand.type(line);
                studio.hand.press("Return");
            }
        });
    std::filesystem::remove(outside / "got");
    CHECK(studio.script_has("type: robin"));
    CHECK(studio.replay({}, {{"FLOW_SECRET", "hunter2-Xq"}}).passed());
    CHECK(lines_of(outside / "got") == Events{"robin hunter2-Xq"});
    CHECK_FALSE(studio.any_file_has("hunter2"));
}

TEST_CASE("Keys that visibly do something else are kept as keys", "[keyboard]") {
    Studio studio;
    const std::string pager =
        "while read -sn1 k; do clear; case $k in n) echo Second page;; p) echo First page;; esac; done";
    studio.record(
        {"xterm", "-T", "Pager", "-fa", "DejaVu Sans Mono", "-fs", "11", "-e", "bash", "-c", "echo Cover; " + pager},
        [&] {
            studio.await_window("Pager");
            studio.hand.perform("key n sleep 0.3 key p sleep 0.3 key n sleep 0.3 key p sleep 0.3");
        });
    CHECK(studio.script_has("press: n"));
    CHECK_FALSE(studio.script_has("secrets"));
    CHECK(studio.replay().steps.size() == 4);
}

TEST_CASE("A form in Chinese is recorded in its own words", "[keyboard]") {
    const std::string toolkit = GENERATE("form_qt", "form_tk");
    Studio studio;
    Fixture app(toolkit, "--chinese --account 王芳");
    studio.record(app,
                  [&] {
                      studio.hand.click(app.place("Name"));
                      studio.hand.type("季度报告");
                      studio.hand.click(app.place("Save"));
                  },
                  {"--account", "王芳"});
    CHECK(studio.script_has("type: 季度报告"));
    app.reset("--chinese --account 王芳");
    CHECK(studio.replay().passed());
    CHECK(app.events("save") == Events{"save name=季度报告 password= as 王芳"});
    app.reset("--chinese --account 玉芳");
    CHECK(studio.replay({"--timeout", "2s"}).failed_with("account_mismatch"));
    CHECK(app.events().empty());
}

}  // namespace stillclick::testing
