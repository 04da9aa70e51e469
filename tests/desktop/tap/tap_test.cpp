#include <fstream>

#include "base/errors.hpp"
#include "desktop/tap/listener.hpp"
#include "support/catch.hpp"
#include "support/fixture.hpp"
#include "support/hand.hpp"

using namespace stillclick;
using namespace stillclick::testing;

namespace {

struct BareDesk {
    Desk desk{{.window_manager = false, .accessibility = false}};
    Hand hand{desk, 0ms};
    Listener listener{desk};

    std::string after(const std::string& script) {
        hand.perform(script);
        return listener.transcript();
    }
    void layout(const Command& options) {
        Command command{"setxkbmap"};
        command.insert(command.end(), options.begin(), options.end());
        desk.call(command);
    }
};

}  // namespace

TEST_CASE_METHOD(BareDesk, "the tap hears buttons and the wheel with their place and modifiers") {
    CHECK(after("mousemove 30 40 mousedown 1 mousemove 50 60 mouseup 1") == "<left down 30,40><left up 50,60>");
    CHECK(after("mousemove 7 8 keydown ctrl click 3 click 5 keyup ctrl") ==
          "<ctrl+right down 7,8><ctrl+right up 7,8><ctrl+wheel 0,1>");
    CHECK(after("click 4 click 6 click 7 click 8") == "<wheel 0,-1><wheel -1,0><wheel 1,0>");
}

TEST_CASE_METHOD(BareDesk, "a left-handed person's button is heard as the app gets it") {
    const Fixture pad("pad", "--position 0 0");
    pad.start(desk);
    desk.call({"xmodmap", "-e", "pointer = 3 2 1"});
    const std::string heard = after("mousemove 50 50 click 1");
    wait_until("the pad has the click", [&] { return !pad.events().empty(); });
    const std::string button = pad.events("click left").empty() ? "right" : "left";
    CHECK(heard == fmt::format("<{0} down 50,50><{0} up 50,50>", button));
}

TEST_CASE_METHOD(BareDesk, "an event has the time at which it happened") {
    const Instant before = std::chrono::steady_clock::now();
    hand.perform("key a sleep 0.2 key b");
    const Instant done = std::chrono::steady_clock::now();
    const auto events = listener.events();
    REQUIRE(events.size() == 2);
    // These bounds follow from the order of things, however slow the machine is; stamps are whole milliseconds.
    CHECK(events[0].at >= before - 2ms);
    CHECK(events[1].at - events[0].at >= 150ms);
    CHECK(events[1].at - events[0].at <= done - before);
}

TEST_CASE_METHOD(BareDesk, "keys have the chord that a script would name") {
    hand.press("a A exclam space shift+space ctrl+s ctrl+shift+s shift+Tab ctrl+plus alt+F4 super+Left KP_Enter");
    std::vector<std::string> heard;
    for (const InputEvent& event : listener.events()) {
        const auto& key = std::get<KeyPressed>(event.what);
        heard.push_back(key.chord.spelled() + "=" + key.text);
    }
    CHECK(heard == std::vector<std::string>{"a=a", "shift+a=A", "!=!",
                                            "space= ", "shift+space= ", "ctrl+s=", "ctrl+shift+s=", "shift+tab=",
                                            "ctrl++=", "alt+f4=", "super+left=", "enter="});
}

// Numbers are key codes: 24 is Q on a US keyboard, 29 Y, 38 A, 39 S, 50 Shift, 87 keypad 1 and 108 AltGr.

TEST_CASE_METHOD(BareDesk, "text follows the layout, even when nobody takes events between two switches") {
    hand.press("24 29");
    layout({"de"});
    hand.press("24 29 20 108+24 108+26 21 26 49 38 21 50+26 21 65");
    layout({"fr"});
    hand.press("24 29 11 50+11 34 24");
    CHECK(listener.transcript() == "qyqzß@€éâÉ'ayé2â");
}

TEST_CASE_METHOD(BareDesk, "locks change the text but not a shortcut") {
    CHECK(after("key 66 38 50+38 10 37+39 66 38") == "Aa1<ctrl+s>a");
    CHECK(after("key 87 50+87 77 87 50+87 77") == "<end><shift+end>1<end>");
}

TEST_CASE_METHOD(BareDesk, "a shortcut keeps its Latin name in another script") {
    layout({"ru"});
    CHECK(after("key 39 37+39 37+50+52") == "ы<ctrl+s><ctrl+shift+z>");
    layout({"ru,de"});
    CHECK(after("key 29 37+29") == "н<ctrl+z>");
    // xdotool switches to the group that has the symbol.
    CHECK(after("key Cyrillic_en udiaeresis Cyrillic_en") == "нüн");
}

TEST_CASE_METHOD(BareDesk, "Compose sequences give their text alone") {
    layout({"us", "-option", "compose:menu"});
    CHECK(after("key 135 o c 135 s s 135 Escape x") == "©ßx");
    std::ofstream(desk.environment()["HOME"] + "/.XCompose") << "<Multi_key> <h> <i> : \"hello\"\n";
    Listener with_own_sequences(desk);
    hand.press("135 h i");
    CHECK(with_own_sequences.transcript() == "hello");
}

TEST_CASE_METHOD(BareDesk, "a held key repeats as often as the app sees it") {
    const Fixture form("form_tk");
    form.start(desk);
    hand.click(form.place("Name"));
    hand.perform("search --name Profile windowfocus --sync");
    listener.events();
    hand.perform("keydown x");
    form.wait_for("name xxxx");
    hand.perform("keyup x key y");
    const std::string heard = listener.transcript();
    form.wait_for("name " + heard);
    CHECK(heard.starts_with("xxxx"));
}

TEST_CASE_METHOD(BareDesk, "keys that are remapped for one stroke give their character") {
    std::string text;
    for (int i = 0; i < 10; ++i) text += "确认导出 a😀ж";
    desk.call({"xdotool", "type", "--delay", "0", text});
    CHECK(listener.transcript() == text);
    desk.call({"xmodmap", "-e", "keycode 38 = odiaeresis"});
    CHECK(after("key 38 50+38") == "öÖ");
    layout({"us"});
    CHECK(after("key 38") == "a");
}

TEST_CASE("a display that is missing or lost is an error") {
    auto desk = std::make_unique<Desk>(DeskOptions{.window_manager = false, .accessibility = false});
    const auto tap = open_x11_tap({desk->display()}, {});
    desk.reset();
    CHECK_THROWS_AS(eventually([&] { return !tap->take().empty(); }), MachineError);
    CHECK_THROWS_AS(open_x11_tap({"no display"}, {}), MachineError);
}
