#include <fmt/format.h>
#include <csignal>
#include "evidence/store/blobs.hpp"
#include "evidence/store/database.hpp"
#include "evidence/store/store.hpp"
#include "support/hand.hpp"
#include "vault.hpp"

namespace stillclick::testing {
namespace {

const std::string token = "Zebra77@Kq\"x5";

/// `pixels` are BGRA.
bool has_magenta(std::string_view pixels) {
    int count = 0;
    for (size_t at = 0; at + 4 <= pixels.size(); at += 4) {
        const auto channel = [&](size_t index) { return static_cast<unsigned char>(pixels[at + index]); };
        if (channel(0) > 200 && channel(1) < 90 && channel(2) > 200 && channel(3) == 255) ++count;
    }
    return count > 8;
}

bool is_magenta_png(const std::string& bytes) {
    if (!bytes.starts_with("\x89PNG")) return false;
    const Image image = decode_png(bytes).clone();
    return has_magenta({image.ptr<char>(), image.total() * image.elemSize()});
}

/// The files, and the store's blobs once unpacked, that hold the text or show the vault's magenta.
std::vector<std::string> leaks_in(const std::filesystem::path& folder, const std::string& text) {
    std::vector<std::string> leaks;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::string bytes = entry.is_regular_file() ? read_file(entry.path()).value() : "";
        if (has(bytes, text) || is_magenta_png(bytes)) leaks.push_back(entry.path().string());
    }
    Database store(folder / default_store, patience);
    Rows blob = store.query("SELECT id, id IN (SELECT value FROM pictures, json_each(tiles)) FROM blobs");
    while (blob.next()) {
        const std::string bytes = load_blob(store, blob.integer(0));
        if (has(bytes, text) || (blob.integer(1) != 0 ? has_magenta(bytes) : is_magenta_png(bytes)))
            leaks.push_back(fmt::format("blob {}", blob.integer(0)));
    }
    return leaks;
}

const std::vector<std::string> no_leaks;

const std::string show_and_send = R"(steps:
  - fill: {near: Token, with: "${TOKEN}"}
  - click: Show
  - click: Send
    then: Delivered
)";

TEST_CASE_METHOD(VaultTeam, "the search for leaks sees a value that is no secret, in blobs and in pixels", "[leaks]") {
    flow(show_and_send);
    REQUIRE(run({"flow.yaml", "--var", "TOKEN=" + token}).status == 0);
    const auto in_blobs = [&](const std::string& text) {
        return std::ranges::count_if(leaks_in(folder.path(), text),
                                     [](const auto& leak) { return leak.starts_with("blob"); });
    };
    CHECK(in_blobs("nowhere to be found") > 0);
    CHECK(in_blobs("Zebra") > in_blobs("nowhere to be found"));
}

TEST_CASE_METHOD(VaultTeam, "a secret that is revealed, cut short, escaped or set in another font is kept nowhere",
                 "[leaks]") {
    environment["TOKEN"] = token;
    flow(show_and_send + "  - expect: Sent Zebu...\n    timeout: 1s");
    const Finished failed = run({"flow.yaml", "-v", "--junit", "out.xml", "--report", "page"});
    CHECK(statuses() == "failed");
    CHECK(report()["runs"][0]["steps"].size() == 4);
    CHECK_FALSE(has(failed.output, "Zebra"));
    CHECK(leaks_in(folder.path(), "Zebra") == no_leaks);
}

TEST_CASE_METHOD(VaultTeam, "updated pictures and an accepted baseline show no secret, and still pass", "[leaks]") {
    environment["TOKEN"] = token;
    flow(show_and_send + "  - click: Save\n    then: Saved 1\n  - expect: {screenshot: sent.png}\n    timeout: 2s");
    REQUIRE(run({"flow.yaml", "--update", "--accept"}).status == 0);
    CHECK(std::filesystem::exists(folder / "flow.pictures/sent.png"));
    CHECK(run({"flow.yaml"}).status == 0);
    CHECK(leaks_in(folder.path(), "Zebra") == no_leaks);
}

TEST_CASE_METHOD(VaultTeam, "a value that is read into a secret is in no picture, not even an earlier one", "[leaks]") {
    flow(
        "secrets: [CODE]\nsteps:\n  - click: Issue\n    then: Code *\n  - read: {text: Code *, into: CODE}\n  - click: "
        "Save");
    const Finished passed = run({"flow.yaml", "-v", "--update"});
    REQUIRE(passed.status == 0);
    CHECK(report()["runs"][0]["app_output"] == "issued ***\n");
    CHECK_FALSE(has(passed.output, "Kestrel"));
    CHECK(leaks_in(folder.path(), "Kestrel") == no_leaks);
}

TEST_CASE_METHOD(VaultTeam, "a recording keeps no secret that the app shows, before or after it is typed, and replays",
                 "[leaks]") {
    const bool is_shown_first = GENERATE(false, true);
    const std::string secret = is_shown_first ? "Kestrel4417Vm" : token;
    Desk desk;
    Hand hand(desk);
    const auto recorder = start_recording({"--display", desk.display()});
    if (is_shown_first) hand.click(app.place("Issue"));
    hand.click(app.place("Token"));
    hand.type(secret);
    for (const char* button : {"Show", "Send", "Save"}) hand.click(app.place(button));
    app.wait_for("letter-1.txt");
    recorder->signal(SIGINT);
    REQUIRE(recorder->wait() == 0);
    INFO(read("flow.yaml"));
    CHECK(leaks_in(folder.path(), secret.substr(0, 5)) == no_leaks);

    environment["FLOW_TOKEN"] = secret;
    CHECK(run({"flow.yaml"}).status == 0);
    CHECK(leaks_in(folder.path(), secret.substr(0, 5)) == no_leaks);
}

TEST_CASE_METHOD(Team, "the value of --var is gone from the list of processes", "[leaks]") {
    endless("a.yaml");
    const auto child = start({program, "run", "a.yaml", "--var", "A=Zebra", "--var=B=Ze=bra"});
    child->wait_for_output("Never");
    const std::string listed = read_file(fmt::format("/proc/{}/cmdline", child->pid())).value();
    CHECK(has(listed, "a.yaml"));
    CHECK_FALSE(has(listed, "Ze"));
}

TEST_CASE_METHOD(Team, "a window's title does not steer the terminal under -v", "[leaks]") {
    write("a.yaml", R"(format: 1
app: [xmessage, -title, "Loud\e[31m\n::error::x", Hello]
steps:
  - click: Hello
    window: Other
)");
    const std::string output = run({"a.yaml", "-v", "--timeout", "1s"}).output;
    CHECK(has(output, "debug: line 4: waiting"));
    CHECK_FALSE(has(output, "\x1b"));
    CHECK_FALSE(has(output, "\n::error"));
}

}  // namespace
}  // namespace stillclick::testing
