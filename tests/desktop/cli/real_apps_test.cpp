#include <fmt/core.h>
#include <unistd.h>

#include "perception/locator/labels.hpp"
#include "schema/files.hpp"
#include "studio.hpp"

namespace stillclick::testing {
namespace {

/// A task in a real app, and the file that proves that it was done.
class Task {
public:
    Studio studio{{.size = "1920x1080"}};
    Hand& hand = studio.hand;

    std::string file() const { return outside_ / "result.txt"; }

    void click(const std::string& text) { hand.click(place_of(text)); }

    /// The lowest place on the screen where the text stands.
    Rect place_of(const std::string& text) {
        const std::string shot = outside_ / "screen.png";
        std::vector<Sighting> found;
        wait_until(text + " on the screen", [&] {
            studio.desk.call({"import", "-window", "root", "-quality", "10", "PNG24:" + shot});
            const ElementTree tree(std::make_shared<const View>(decode_png(read_file(shot).value())));
            const Recognizers recognizers{reader_, [&]() -> auto& { return tree; }};
            found = find_label({Pattern::parse(text)}, tree.view(), &recognizers);
            std::erase_if(found, [](const Sighting& each) { return !each.proven; });
            return !found.empty();
        });
        return std::ranges::max(found, {}, [](const Sighting& each) { return each.box.y; }).box;
    }

    void record(const Command& app, const std::string& expected, const std::function<void()>& demonstrate) {
        expected_ = expected;
        studio.record(app, demonstrate, {}, {{"HOME", home_.path()}});
        INFO(studio.script());
        REQUIRE(lines_of_result() == expected_);
    }

    void replays(const Variables& look = {}) {
        std::filesystem::remove(file());
        INFO((look.empty() ? "as recorded" : look.begin()->first + "=" + look.begin()->second));
        REQUIRE(studio.replay_in_sandbox({}, look).passed());
        CHECK(lines_of_result() == expected_);
    }

    void replays_every_time() {
        for (int run = 0; run < repeats(2); ++run) replays();
    }

    /// Only in the long form, for which scripts/soak sets STILLCLICK_LOOKS. `dark` is empty if the app has no dark
    /// theme.
    void replays_in_other_looks(const Variables& dark, const std::string& scale) {
        if (std::getenv("STILLCLICK_LOOKS") == nullptr) return;
        if (!dark.empty()) replays(dark);
        INFO("at scale " << scale);
        studio.edit("1920x1080, scale: 1}", "2880x1800, scale: " + scale + "}");
        replays();
        studio.edit("2880x1800, scale: " + scale + "}", "1920x1080, scale: 1}");
    }

private:
    std::string lines_of_result() const {
        std::string text = read_file(file()).value_or("");
        if (text.ends_with('\n')) text.pop_back();
        return text;
    }

    Scratch outside_;
    Scratch home_;
    Reader reader_;
    std::string expected_;
};

const std::string fixtures = SOURCE_DIR "/fixtures/";
const Variables dark_gtk{{"GTK_THEME", "Adwaita:dark"}};

/// Runs the app, writes the first thing that is copied to the file, and then says so in a window.
Command with_clipboard_saved(const std::string& app, const std::string& file) {
    const std::string save = R"(until t=$(xclip -o -selection clipboard); do sleep 0.05; done; echo "$t" >"$0")";
    return {"sh", "-c", app + " & " + save + "; xmessage -title Copied -geometry +0+0 Copied", file};
}

}  // namespace

TEST_CASE("The examples replay", "[examples]") {
    const std::string example = GENERATE("calculator", "editor");
    Desk desk;
    const Finished finished =
        desk.run({program, "run", SOURCE_DIR "/examples/" + example + ".yaml"}, {{"DISPLAY", ""}});
    INFO(finished.output);
    CHECK(finished.status == 0);
}

TEST_CASE("Mousepad: type, and save through the file dialog", "[apps][soak]") {
    Task task;
    task.record({"mousepad", "--disable-server"}, "Dear diary", [&] {
        task.hand.click(task.studio.await_window("Mousepad"));
        task.hand.type("Dear diary");
        task.click("File");
        task.click("Save As*");
        task.studio.await_window("Save As");
        task.hand.press("ctrl+a");
        task.hand.type(task.file());
        task.click("Save");
        task.studio.await_window("result.txt");
    });
    task.replays_every_time();
    task.replays_in_other_looks(dark_gtk, "2");
}

TEST_CASE("FeatherPad: type, and save through the file dialog", "[apps][soak]") {
    Task task;
    task.record({"featherpad", "--standalone"}, "Dear diary", [&] {
        task.hand.click(task.studio.await_window("Untitled"));
        task.hand.type("Dear diary");
        task.click("File");
        task.click("Save As*");
        task.studio.await_window("Save as");
        task.hand.type(task.file());
        task.click("Save");
        task.studio.await_window("result.txt");
    });
    task.replays_every_time();
    const Scratch settings;
    write_file(settings / "featherpad/fp.conf", "[text]\ndarkColorScheme=true\n");
    task.replays_in_other_looks({{"XDG_CONFIG_DIRS", settings.path()}}, "1.5");
}

TEST_CASE("galculator: multiply, and copy the result", "[apps][soak]") {
    Task task;
    task.record(with_clipboard_saved("galculator", task.file()), "2709", [&] {
        task.studio.await_window("galculator");
        for (const char* key : {"4", "3", "\\*", "6", "3", "="}) task.click(key);
        task.hand.press("ctrl+c");
        task.studio.await_window("Copied");
    });
    task.replays_every_time();
    task.replays_in_other_looks(dark_gtk, "2");
}

TEST_CASE("GNOME Calculator: add, and copy the result", "[apps]") {
    Task task;
    task.record(with_clipboard_saved("gnome-calculator", task.file()), "135", [&] {
        task.studio.await_window("Calculator");
        for (const char* key : {"7", "9", "+", "5", "6", "="}) task.click(key);
        task.hand.press("ctrl+a ctrl+c");
        task.studio.await_window("Copied");
    });
    task.replays();
    task.replays_in_other_looks({{"ADW_DEBUG_COLOR_SCHEME", "prefer-dark"}}, "2");
}

TEST_CASE("A Tk form: fill it in and save", "[apps]") {
    Task task;
    const std::string log_saving = R"("$1" /dev/stdout | grep --line-buffered ^save >"$0")";
    task.record({"sh", "-c", log_saving, task.file(), fixtures + "form_tk.py"},
                "save name=Robin password= as account-A", [&] {
                    task.hand.click(task.place_of("Name") + Point(160, 0));
                    task.hand.type("Robin");
                    task.click("Remember me");
                    task.click("Save");
                });
    task.replays();
    task.replays_in_other_looks({}, "1.5");
}

// Hidden, so that only scripts/soak runs it: not every distribution has a Chromium package.
TEST_CASE("Chromium: fill in a form and ship a row", "[.chromium]") {
    Task task;
    const std::string browse = fmt::format(
        "chromium {} --app=file://$1 --window-size=700,500 --user-data-dir=\"$HOME/.browser\" --enable-logging=stderr "
        "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
        "--disable-sync --force-renderer-accessibility $LOOK 2>&1 | grep --line-buffered -o 'sent:[^\"]*' >\"$0\"",
        geteuid() == 0 ? "--no-sandbox --test-type" : "");
    task.record({"sh", "-c", browse, task.file(), fixtures + "order_page.html"},
                "sent:customer=Robin&gift=on&order=102", [&] {
                    task.hand.click(task.place_of("Customer") + Point(160, 0));
                    task.hand.type("Robin");
                    task.click("Gift wrap");
                    task.hand.click(Point(centre(task.place_of("Ship")).x, centre(task.place_of("Order 102")).y));
                });
    task.replays();
    task.replays_in_other_looks({{"LOOK", "--force-dark-mode"}}, "1.5");
}

TEST_CASE("xterm: run a command", "[apps][soak]") {
    Task task;
    task.record({"xterm", "-T", "Shell", "-e", "env", "PS1=ready: ", "sh"}, "42", [&] {
        task.studio.await_window("Shell");
        task.hand.type("echo $((6 * 7)) | tee " + task.file());
        task.hand.press("Return");
    });
    task.replays_every_time();
}

}  // namespace stillclick::testing
