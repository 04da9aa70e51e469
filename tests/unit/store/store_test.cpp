#include <fstream>
#include <random>
#include <sstream>

#include "evidence/store/blobs.hpp"
#include "evidence/store/chain.hpp"
#include "inspect.hpp"
#include "support/catch.hpp"

namespace stillclick::testing {
namespace {

namespace fs = std::filesystem;

std::string bytes_of(const fs::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
}

template <class Error>
void check_refusal(const std::function<void()>& action, std::string_view words) {
    try {
        action();
        FAIL("nothing was thrown for: " << words);
    } catch (const Error& error) {
        INFO(error.what());
        CHECK(std::string_view(error.what()).find(words) != std::string_view::npos);
    }
}

}  // namespace

TEST_CASE_METHOD(Project, "each distinct content of a script is one version") {
    const Store store = open();
    const auto add = [&](std::string_view text, const Files& files) {
        return store.add_version(folder / "flow.yaml", text, files);
    };
    CHECK(version.script == "flow.yaml");
    CHECK(version.number == 1);
    CHECK(add("steps: []\n", {{"a.png", "bc"}}).number == 2);
    CHECK(add("steps: []\n", {{"a.pngb", "c"}}).number == 3);
    CHECK(add("steps: []\n", {{"a.png", "bd"}}).number == 4);
    CHECK(add("steps: []\n", {}) == version);
    CHECK(select("SELECT typeof(text), text FROM versions WHERE number = 1") == "text|steps: []\n");
    verify();
}

TEST_CASE_METHOD(Project, "a version comes back byte for byte, be it a script or not") {
    const std::string text = GENERATE(std::string(), std::string("\xef\xbb\xbf{'\r\n\0\xff", 9));
    const Version added = open().add_version(folder / "it's 100%.yaml", text, {{"图.png", text}});
    const StoredScript loaded = open().load("it's 100%@1");
    CHECK(loaded.version == added);
    CHECK(loaded.text == text);
    CHECK(loaded.pictures->read("图.png") == text);
    CHECK_FALSE(loaded.pictures->read("other.png"));
}

TEST_CASE_METHOD(Project, "an unchanged script writes nothing, and a changed one shares its pictures") {
    Files files;
    for (int i = 0; i < 1000; ++i) files[std::to_string(i) + ".png"] = std::to_string(i);
    const Version added = open().add_version(folder / "big.yaml", "a", files);
    {
        Database other(file, 0s);
        const Transaction lock(other);
        CHECK(open(0s).add_version(folder / "big.yaml", "a", files) == added);
    }
    open().add_version(folder / "big.yaml", "b", files);
    CHECK(select("SELECT count(*) FROM blobs") == "1000");
}

TEST_CASE_METHOD(Project, "scripts of one name in different folders stay apart") {
    const Store store = open();
    const Version a = store.add_version(folder / "a/pay.yaml", "a", {});
    const Version b = store.add_version(folder / "a/../b/./pay.yaml", "b", {});
    CHECK(b.script == "b/pay.yaml");
    CHECK(b.number == 1);
    CHECK(store.load("a/pay@1").version == a);
    CHECK(store.load((folder / "b/pay.yaml@1").string()).version == b);
    CHECK(store.load("pay@" + b.hash.substr(0, 8)).version == b);
    CHECK(store.load(a.hash).version == a);
    check_refusal<UsageError>([&] { store.load("pay@1"); }, "could be a/pay.yaml or b/pay.yaml");
    check_refusal<UsageError>([&] { store.load("low@1"); }, "has no script low");
    check_refusal<UsageError>([&] { store.load("flow@2"); }, "its latest is 1");
    check_refusal<UsageError>([&] { store.load("flow@" + a.hash); }, "has no version");

    const Scratch elsewhere;
    CHECK(store.add_version(elsewhere / "flow.yaml", "c", {}).script == canonical(elsewhere.path()) / "flow.yaml");
}

TEST_CASE("a reference is told from a file name") {
    for (const char* text : {"flow@3", "a@b/flow.yaml@12", "flow@9f2c1a7e", "9f2c1a7e"})
        CHECK(Store::is_reference(text));
    for (const char* text : {"", "flow", "flow@", "@3", "icon@2x.yaml", "face"}) CHECK_FALSE(Store::is_reference(text));
}

TEST_CASE_METHOD(Project, "the store is its owner's alone and ignores itself in git", "[posix]") {
    const auto run = open().begin_run(version);
    click(*run, 1);
    CHECK(bytes_of(file.parent_path() / ".gitignore") == "*\n");
    CHECK(status(file.parent_path()).permissions() == fs::perms::owner_all);
    int files = 0;
    for (const auto& entry : fs::directory_iterator(file.parent_path())) {
        if (entry.path().filename() == ".gitignore") continue;
        CHECK(entry.status().permissions() == (fs::perms::owner_read | fs::perms::owner_write));
        ++files;
    }
    CHECK(files == 5);  // the store with its -wal and -shm, and the intent log with its -wal
}

TEST_CASE("a store in the user's own folder adds no .gitignore and leaves no other file") {
    const Scratch folder;
    {
        const Store store(folder / "my.db");
        store.begin_run(store.add_version(folder / "flow.yaml", "", {}))->end({.status = Status::passed});
    }
    CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE_METHOD(Project, "a file that cannot serve is refused and left as it is") {
    std::string words = "is damaged";
    SECTION("newer") {
        select("PRAGMA user_version = 2");
        words = "has format 2, newer";
    }
    SECTION("another program's") {
        remove(file);
        select("CREATE TABLE contacts (name)");
        words = "another program's";
    }
    SECTION("no database") { std::ofstream(file) << std::string(500, 'x'); }
    SECTION("cut short") { resize_file(file, 5000); }
    const std::string before = bytes_of(file);
    check_refusal<MachineError>([&] { open(); }, words);
    CHECK(bytes_of(file) == before);
}

TEST_CASE_METHOD(Project, "a path that can be no store is refused") {
    check_refusal<MachineError>([&] { Store(file / "below.db"); }, "Not a directory");
    check_refusal<MachineError>([&] { Store(folder.path()); }, "cannot use the store");
}

TEST_CASE_METHOD(Project, "a version that was altered is not handed out") {
    open().add_version(folder / "flow.yaml", "text", {{"a.png", "pixels"}});
    select(GENERATE("UPDATE blobs SET data = x'00'", "UPDATE versions SET text = 'other'", "DELETE FROM files"));
    check_refusal<MachineError>([&] { open().load("flow@2").pictures->read("a.png"); }, "is damaged");
}

TEST_CASE_METHOD(Project, "a run is kept with its steps and its outcome") {
    const auto run = open().begin_run(version);
    click(*run, 6);
    const StepResult refused{.line = 7,
                             .action = "click",
                             .status = Status::failed,
                             .reobserved = true,
                             .failure = Failure{Reason::target_missing, Guard::region, "Save", "Save \xff"},
                             .difference = keypad(3).panes[0].pixels};
    run->step_began(refused);
    run->step_ended(refused, {}, {});
    CHECK(open().load("flow@1").version == version);
    CHECK(select("SELECT status FROM runs") == "running");
    run->end({.status = Status::failed, .reason = Reason::target_missing, .message = "no Save", .took = 5ms});

    CHECK(select("SELECT status, reason, message, micros FROM runs") == "failed|target_missing|no Save|5000");
    CHECK(select("SELECT line, status, reason, sent, reobserved, x, y, log_micros FROM steps") ==
          "6|passed||1|0|80|125|[100,600]\n7|failed|target_missing|0|1|||[]");
    CHECK(screenshot(1, 2, "difference").panes.size() == 1);
    Database database(file, 0s);
    const std::string detail = load_blob(database, *database.integer("SELECT detail FROM steps WHERE number = 2"));
    CHECK(detail.find(R"("expected":"Save","seen":"Save �")") != std::string::npos);
    verify();
}

TEST_CASE_METHOD(Project, "screenshots of any size come back pixel for pixel") {
    std::mt19937 random(7);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    Image canvas(200, 200, CV_8UC4);
    cv::RNG(7).fill(canvas, cv::RNG::UNIFORM, 0, 256);
    const std::vector<Size> sizes{{1, 1}, {64, 64}, {65, 63}, {63, 65}, {128, 1}, {200, 200}};
    std::vector<Screenshot> shots(41);
    for (Screenshot& shot : shots) {
        canvas = canvas.clone();
        ++canvas.at<cv::Vec4b>(below(70), below(70))[below(3)];
        for (int panes = below(4); panes > 0; --panes) {
            const Size size = sizes[below(6)];
            shot.panes.push_back({{{below(99) - 50, below(99)}, size}, canvas(Rect({}, size))});
        }
    }
    const auto run = open().begin_run(version);
    for (int step = 1; step <= 40; ++step) click(*run, step, shots[step - 1], shots[step]);
    run->end({.status = Status::passed});
    for (int step = 1; step <= 40; ++step) {
        CHECK(same(screenshot(1, step, "before"), shots[step - 1]));
        CHECK(same(screenshot(1, step, "after"), shots[step]));
    }
    verify();
}

TEST_CASE_METHOD(Project, "a step costs at most 10 KB at first, and 1 KB when it is repeated") {
    constexpr int steps = 100;
    const auto cost_of_a_run = [&] {
        const auto before = file_size(file);
        auto run = open().begin_run(version);
        for (int step = 1; step <= steps; ++step) click(*run, step, keypad(step - 1), keypad(step));
        run->end({.status = Status::passed});
        run.reset();
        return file_size(file) - before;
    };
    CHECK(cost_of_a_run() <= steps * 10'000);
    CHECK(cost_of_a_run() <= steps * 1'000);
}

TEST_CASE_METHOD(Project, "the digest of a step covers all that is kept of it") {
    const auto run = open().begin_run(version);
    click(*run, 1, keypad(0), keypad(1));
    run->end({.status = Status::passed});
    Database database(file, 0s);
    const Digest digest = step_digest(database, 1, 1);
    for (const char* change : {"UPDATE steps SET sent = 0", "UPDATE steps SET detail = 1 + detail",
                               "UPDATE panes SET picture = 3 - picture", "DELETE FROM panes WHERE moment = 'after'"}) {
        const Transaction undone(database);
        database.execute(change);
        CHECK(step_digest(database, 1, 1) != digest);
    }
}

TEST_CASE_METHOD(Project, "a run that is dropped keeps its intent, also across a pop-up that it dismissed") {
    auto run = open().begin_run(version);
    const StepResult pay{.line = 9, .action = "click", .description = "click Pay"};
    run->step_began(pay);
    run->about_to_act(pay, keypad(1));
    run->about_to_act(pay, keypad(2));
    click(*run, 3);
    run.reset();
    CHECK(select("SELECT status, reason, message FROM runs") ==
          "interrupted|outcome_unknown|the run was cut short; the outcome of line 9 (click Pay) is unknown");
    CHECK(select("SELECT line, status, quote(sent) FROM steps") == "9|interrupted|NULL\n3|passed|1");
    CHECK(same(screenshot(1, 1, "before"), keypad(2)));
    verify();
}

TEST_CASE_METHOD(Project, "a step that was stopped before it acted is known to have sent nothing") {
    const auto run = open().begin_run(version);
    run->step_began({.line = 4, .action = "click"});
    run->end({.status = Status::interrupted});
    CHECK(select("SELECT line, status, reason, sent FROM steps") == "4|interrupted||0");
    verify();
}

TEST_CASE_METHOD(Project, "a locked store starts no run") {
    Database other(file, 0s);
    const Transaction lock(other);
    check_refusal<MachineError>([&] { open(20ms).begin_run(version); }, "is locked");
}

TEST_CASE_METHOD(Project, "an intent does not wait for the store's lock") {
    const auto run = open().begin_run(version);
    {
        Database other(file, 60s);
        const Transaction lock(other);
        for (int line = 1; line <= 20; ++line) click(*run, line, keypad(line), keypad(line));
    }
    run->end({.status = Status::passed});
    CHECK(select("SELECT count(*) FROM panes") == "40");
}

TEST_CASE_METHOD(Project, "a store that stays locked stops the run, and no input goes unrecorded") {
    int sent = 0;
    {
        Database other(file, 0s);
        const auto run = open(20ms).begin_run(version);
        const Transaction lock(other);
        const auto click_on = [&] {
            for (;;) click(*run, 1, {}, {}, [&] { ++sent; });
        };
        check_refusal<MachineError>(click_on, "is locked");
        check_refusal<MachineError>([&] { run->end({}); }, "is locked");
    }
    CHECK(select("SELECT count(*) FROM steps WHERE sent IS NOT 0") == std::to_string(sent));
    verify();
}

}  // namespace stillclick::testing
