#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "platform/x11/layout.hpp"
#include "rig.hpp"
#include "support/catch.hpp"
#include "support/input_method.hpp"

using namespace stillclick;
using namespace stillclick::testing;

namespace {

/// All that input can leave behind: the keymap, and the keys, buttons and locks that are down.
std::string input_state(Desk& desk) {
    const x11::Connection x({desk.display()});
    const auto keys = x.reply(xcb_query_keymap_reply, xcb_query_keymap(x.get()));
    const auto pointer = x.reply(xcb_query_pointer_reply, xcb_query_pointer(x.get(), x.root()));
    const std::string keymap = desk.call({"xmodmap", "-pk"});
    return fmt::format("keys {}, mask {}, keymap {}", fmt::join(keys->keys, ""), pointer->mask,
                       std::hash<std::string>()(keymap));
}

}  // namespace

TEST_CASE("text and chords are the same in any layout and with the locks on, and the keyboard is put back") {
    const auto [layout, toolkit] = GENERATE(table<std::string, std::string>(
        {{"us", "tk"}, {"de", "gtk3"}, {"de", "tk"}, {"fr", "qt"}, {"fr", "gtk4"}, {"us,ru", "gtk3"}}));
    CAPTURE(layout, toolkit);
    Rig rig(Place::desktop);
    rig.desk().call({"xdotool", "key", "Shift_L"});
    rig.desk().call({"setxkbmap", layout, "-option", "grp:sclk_toggle"});
    rig.desk().call({"xdotool", "key", "66", "77", "78"});  // Caps Lock, Num Lock and the next group
    const std::string before = input_state(rig.desk());
    const Fixture form("form_" + toolkit);
    rig.open(form);
    rig.click(centre(form.place("Name")));
    const std::string text = "/ @ z y â € ß Z 1.5 ^`~|<ж";
    rig.type(text);
    form.wait_for("name " + text);
    rig.press("f20");
    rig.press(toolkit == "tk" ? "ctrl+/" : "ctrl+a");
    rig.type("确");
    rig.close();
    CHECK(form.events().back() == "name 确");
    CHECK(input_state(rig.desk()) == before);
}

TEST_CASE("Chinese and emoji reach a terminal, which does not answer and is not asked") {
    Rig rig(Place::sandbox);
    const Scratch files;
    const Window window = rig.open({"xterm", "-e", "sh", "-c", "cat > \"$0\"", files / "typed"});
    rig.type(mixed_text() + "\n");
    CHECK(rig.desktop().windows->caught_up(window.id, Instant::max()) == Answer::unknown);
    wait_until("a line is typed", [&] { return !lines_of(files / "typed").empty(); });
    CHECK(lines_of(files / "typed") == std::vector{mixed_text()});
}

TEST_CASE("Chinese and emoji reach a page in Chromium, whose answer is not taken for the page's") {
    if (!std::filesystem::exists("/usr/bin/chromium")) {
        WARN("not run: Chromium is not installed (Ubuntu has no package of it)");
        return;
    }
    Rig rig(Place::sandbox);
    const Scratch files;
    std::ofstream(files / "page.html") << R"(<meta charset=utf-8><input autofocus onfocus="document.title='ready'"
        oninput="for (const end = Date.now() + 3; Date.now() < end;); document.title = value">)";
    const Window window =
        rig.open({"chromium", "--no-sandbox", "--no-first-run", "--disable-background-networking",
                  "--host-resolver-rules=MAP * ~NOTFOUND", "--app=file://" + (files / "page.html").string()});
    rig.until("the page", [](const Scene& scene) { return first_window(scene)->title == "ready"; });
    rig.type(mixed_text() + ".");
    CHECK(rig.desktop().windows->caught_up(window.id, Instant::max()) == Answer::unknown);
    const Scene scene = rig.until("the text", [](const Scene& now) { return first_window(now)->title.ends_with('.'); });
    CHECK(first_window(scene)->title == mixed_text() + ".");
}

TEST_CASE("nothing stays held or changed after an ending in mid-chord and mid-drag") {
    const bool killed = GENERATE(false, true);
    Rig rig(Place::desktop);
    rig.desk().call({"xdotool", "key", "Caps_Lock"});
    const std::string before = input_state(rig.desk());
    const pid_t player = fork();
    if (player == 0) {
        Input& input = rig.launch({"sleep", "600"}).input;
        input.prepare(U"确", in(patience));
        for (const char* key : {"ctrl", "shift", "确"}) input.key(key, true);
        input.button(Button::left, true);
        input.delivered(in(patience));
        raise(SIGSTOP);
        rig.close();
        _exit(0);
    }
    waitpid(player, nullptr, WUNTRACED);
    CHECK(input_state(rig.desk()) != before);
    kill(player, killed ? SIGKILL : SIGCONT);
    waitpid(player, nullptr, 0);
    CHECK(eventually([&] { return input_state(rig.desk()) == before; }));
}

TEST_CASE("long text is pasted, and the user's clipboard is back and outlives the session") {
    Rig rig(Place::desktop);
    const Scratch files;
    std::string own;
    for (int line = 0; line < 200'000; ++line) own += "行 " + std::to_string(line) + "\n";
    std::ofstream(files / "own") << own;
    rig.desk().start({"xclip", "-quiet", "-selection", "clipboard", files / "own"});
    const char* const paste =
        R"(while ! test -e "$0/go"; do sleep 0.01; done; xclip -o -selection clipboard > "$0/got")";
    Desktop& desktop = rig.launch({"sh", "-c", paste, files.path()});
    wait_until("the user has copied", [&] { return desktop.clipboard->text(false, in(patience)) == own; });

    CHECK(desktop.clipboard->lend(own + "more\n", [&] { std::ofstream{files / "go"}; }, in(patience)));
    wait_until("the app has ended", [&] { return desktop.app.ended().has_value(); });
    CHECK(std::filesystem::file_size(files / "got") == own.size() + 5);
    rig.close();
    CHECK((rig.desk().call({"xclip", "-o", "-selection", "clipboard"}) == own));
}

TEST_CASE("an input method takes no keys from a replay, and serves a person in a visible sandbox") {
    const std::string method = GENERATE("ibus", "fcitx");
    CAPTURE(method);
    Rig rig(Place::desktop);
    start_input_method(rig.desk(), method, method);
    Fixture form("form_gtk3");
    // A toolkit connects to the input method in its own time, and until then keys come out as they are.
    const auto converts = [&](const std::function<void()>& type_nihao) {
        return eventually([&] {
            type_nihao();
            return eventually([&] { return !form.events().empty() && form.events().back().ends_with("你好"); }, 2s);
        });
    };
    const auto by_hand = [&] { rig.desk().call({"xdotool", "type", "nihao "}); };

    Child& running = form.start(rig.desk());
    REQUIRE(converts(by_hand));
    rig.open({}, {.attach = Pattern::parse("Profile")});
    rig.press("ctrl+a");
    rig.type("nihao 好");
    form.wait_for("name nihao 好");
    rig.close();
    CHECK(converts(by_hand));
    running.end();

    form.reset();
    rig.open(form);
    rig.type("nihao 好");
    form.wait_for("name nihao 好");
    rig.close();

    form.reset();
    rig.open(form.command(), {.visible = true, .recording = true, .screen = {.size = {800, 600}}});
    CHECK(converts([&] { rig.type("nihao "); }));
}
