#include "support/input_method.hpp"
#include "desktop/tap/listener.hpp"
#include "support/catch.hpp"
#include "support/fixture.hpp"
#include "support/hand.hpp"

using namespace stillclick;
using namespace stillclick::testing;

TEST_CASE("text from an input method is heard as it was committed, in order with other keys") {
    const auto [name, module, toolkit] =
        GENERATE(table<std::string, std::string, std::string>({{"ibus", "ibus", "gtk3"},
                                                               {"ibus", "ibus", "gtk4"},
                                                               {"ibus", "ibus", "qt"},
                                                               {"ibus", "xim", "tk"},
                                                               {"fcitx", "fcitx", "gtk3"},
                                                               {"fcitx", "fcitx", "gtk4"},
                                                               {"fcitx", "fcitx", "qt"},
                                                               {"fcitx", "xim", "tk"},
                                                               {"fcitx", "ibus", "gtk3"}}));
    CAPTURE(name, module, toolkit);
    Desk desk({.accessibility = false});
    start_input_method(desk, name, module);
    const Fixture form("form_" + toolkit);
    form.start(desk);
    Hand hand(desk, 50ms);
    hand.click(form.place("Name"));
    type_until_converted(hand, form);
    const std::string before = form.events().back();

    Listener listener(desk);
    hand.press("n i x BackSpace h a o space Left Right w o Escape 4 2 o k Return z h o n g w e n 1");
    form.wait_for(before + "你好42ok中文");
    CHECK(listener.transcript() == "你好<left><right>42ok中文");

    desk.call({"xdotool", "type", "--delay", "0", "7nihao 8zhongwen 9"});
    hand.press("ctrl+e");
    CHECK(listener.transcript() == "7你好8中文9<ctrl+e>");
}

TEST_CASE("an input method that starts after the tap is followed, also in a terminal") {
    const std::string name = GENERATE("ibus", "fcitx");
    Desk desk({.accessibility = false});
    Listener listener(desk);
    start_input_method(desk, name, "xim");
    desk.start({"xterm", "-T", "Terminal", "-e", "tee typed"});
    Hand hand(desk, 50ms);
    hand.perform("search --sync --onlyvisible --name Terminal windowactivate --sync");
    wait_until("the terminal gets the converted text, and the tap too", [&] {
        hand.press("n i h a o space Return");
        return listener.transcript() == "你好<enter>";
    });
    hand.type("zhongwen ");
    const auto events = listener.events();
    REQUIRE(events.size() == 1);
    const auto& key = std::get<KeyPressed>(events[0].what);
    CHECK(key.text == "中文");
    CHECK(key.chord == Chord());
    CHECK(key.begun.value() < events[0].at);
    hand.press("Return");
    CHECK(eventually([&] { return std::ranges::count(lines_of(desk.folder() / "typed"), "中文") == 1; }));
}

TEST_CASE("keys for a program that bypasses the input method come out as they are") {
    Desk desk({.accessibility = false});
    start_input_method(desk, GENERATE("ibus", "fcitx"), "gtk-im-context-simple");
    const Fixture form("form_gtk3");
    form.start(desk);
    Listener listener(desk);
    Hand hand(desk, 50ms);
    hand.click(form.place("Name"));
    listener.events();
    hand.type("nihao 1");
    form.wait_for("name nihao 1");
    CHECK(listener.transcript() == "nihao 1");
    CHECK(!listener.tap().holding_since());
}
