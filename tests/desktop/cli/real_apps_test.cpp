#include <fmt/core.h>

#include "schema/files.hpp"
#include "studio.hpp"
#include "target/labels.hpp"

namespace stillclick::testing {
namespace {

/// A task in a real app, and the file that proves that it was done.
class Task {
public:
    Studio studio{{.size = "1920x1400"}};
    Hand& hand = studio.hand;

    std::string file() const { return outside_ / "result.txt"; }

    /// Clicks the lowest place on the screen where the text stands.
    void click(const std::string& text) {
        const std::string shot = outside_ / "screen.png";
        const std::vector<Widget> none;
        const Senses senses{reader_, [&]() -> auto& { return none; }};
        std::vector<Sighting> found;
        wait_until(text + " on the screen", [&] {
            studio.desk.call({"import", "-window", "root", "-quality", "10", "PNG24:" + shot});
            found = find_label({Pattern::parse(text)}, View(decode_png(read_file(shot).value())), &senses);
            std::erase_if(found, [](const Sighting& each) { return !each.proven; });
            return !found.empty();
        });
        hand.click(std::ranges::max(found, {}, [](const Sighting& each) { return each.box.y; }).box);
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
        CHECK(studio.replay_in_sandbox({}, look).passed());
        CHECK(lines_of_result() == expected_);
    }

    void replays_every_time() {
        for (int run = 0; run < repeats(2); ++run) replays();
    }

    void replays_at_scale(const std::string& scale) {
        INFO("at scale " << scale);
        studio.edit("size: 1920x1400, scale: 1}", "size: 3000x2200, scale: " + scale + "}");
        replays();
        studio.edit("size: 3000x2200, scale: " + scale + "}", "size: 1920x1400, scale: 1}");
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

const Variables dark_gtk{{"GTK_THEME", "Adwaita:dark"}};

/// Runs the app, then writes what the clipboard holds to the file.
Command with_clipboard_saved(const std::string& app, const std::string& file) {
    return {
        "sh", "-c",
        app + R"( & until t=$(xclip -o -selection clipboard 2>/dev/null); do sleep 0.05; done; echo "$t" >"$0"; wait)",
        file};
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
    task.replays(dark_gtk);
    task.replays_at_scale("2");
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
    task.replays_at_scale("1.5");
}

TEST_CASE("galculator: multiply, and copy the result", "[apps][soak]") {
    Task task;
    task.record(with_clipboard_saved("galculator", task.file()), "2709", [&] {
        task.studio.await_window("galculator");
        for (const char* key : {"4", "3", "\\*", "6", "3", "="}) task.click(key);
        task.hand.press("ctrl+c");
        task.click("Edit");
        task.hand.press("Escape");
    });
    task.replays_every_time();
    task.replays(dark_gtk);
    task.replays_at_scale("2");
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
