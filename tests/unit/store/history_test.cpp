#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "evidence/report/html.hpp"
#include "evidence/report/line_diff.hpp"
#include "evidence/store/once_keys.hpp"
#include "inspect.hpp"
#include "schema/files.hpp"
#include "support/catch.hpp"
#include "support/desk.hpp"

namespace stillclick::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

Screenshot noise_shot(int side, int seed) {
    Image pixels(side, side, CV_8UC4);
    cv::RNG(seed).fill(pixels, cv::RNG::UNIFORM, cv::Scalar(0, 0, 0, 255), cv::Scalar::all(256));
    return {{{bounds(pixels), pixels}}};
}

/// A project whose store is filled directly, and read through the command line.
struct Audited : Project {
    Receipt add_run(Status status, const Version& of, int row = 0, const Screenshot& after = keypad(3)) const {
        const auto run = open().begin_run(of);
        click(*run, 1, keypad(1), keypad(2));
        StepResult second = passed_click(2);
        second.reobserved = true;
        run->step_began(second);
        run->step_ended(second, keypad(2), after);
        return run->end({.status = status, .took = 2s, .app_output = "ready", .row = row});
    }
    Receipt add_run(Status status = Status::passed) const { return add_run(status, version); }

    Finished call(Command words) const {
        words.insert(words.begin(), BINARY_DIR "/stillclick");
        Child child(words, {}, folder.path());
        return {child.wait(), child.output()};
    }
    json ask(Command words) const {
        words.emplace_back("--json");
        const auto [status, output] = call(words);
        INFO(output);
        REQUIRE(status == 0);
        return json::parse(output);
    }
    void tamper(const std::string& sql) const { Database(file, 60s).script(sql); }

    /// A valid script, with a screenshot of the keypad at that count.
    Version add_recording(int count, const std::string& path = "flow.yaml") const {
        const Image window = keypad(count).panes[0].pixels;
        const std::string name = picture_name(window);
        const std::string text =
            fmt::format("format: 1\nsteps:\n  - click: Key {}\n    screenshot: '{}'\n", count, name);
        return open().add_version(folder / path, text, {{screenshot_file(name), encode_png(window)}});
    }
};

}  // namespace

TEST_CASE_METHOD(Audited, "verify names the first record that was changed, removed or reordered") {
    add_recording(1);
    for (int run = 0; run < 3; ++run) add_run(Status::failed);
    REQUIRE(ask({"verify"})["runs"] == 3);

    const auto without_run = [](int run) {
        return fmt::format(
            "DELETE FROM panes WHERE run = {0}; DELETE FROM steps WHERE run = {0};"
            "DELETE FROM runs WHERE id = {0};",
            run);
    };
    const auto [sql, named] = GENERATE_REF(table<std::string, std::string>({
        {"UPDATE runs SET status = 'passed' WHERE id >= 2", "run 2 (flow.yaml@1) was changed"},
        {"UPDATE runs SET version = 2 WHERE id = 2", "run 2 (flow.yaml@2) was changed"},
        {"UPDATE runs SET ended = NULL WHERE id = 2", "(entry 6, after run 2) was removed"},
        {"UPDATE steps SET sent = 0 WHERE run = 2 AND number = 2", "step 2 (line 2) of run 2"},
        {"UPDATE steps SET detail = (SELECT min(detail) FROM steps) WHERE run = 3", "step 2 (line 2) of run 3"},
        {"DELETE FROM steps WHERE run = 2 AND number = 1", "step 1 of run 2 (flow.yaml@1) was removed"},
        {"DELETE FROM steps WHERE run = 2 AND number = 2", "run 2 (flow.yaml@1) was changed"},
        {"DELETE FROM panes WHERE run = 3", "step 1 (line 1) of run 3"},
        {"UPDATE panes SET picture = 1 WHERE run = 2", "step 1 (line 1) of run 2"},
        {"UPDATE pictures SET tiles = json_set(tiles, '$[0]', tiles ->> 9) WHERE id = 3", "after picture of step 2"},
        {"UPDATE pictures SET tiles = 'none' WHERE id = 1", "before picture of step 1"},
        {"UPDATE blobs SET data = x'00' WHERE id = (SELECT tiles ->> 0 FROM pictures)", "picture of step 1"},
        {"UPDATE blobs SET data = x'00' WHERE id = (SELECT output FROM runs)", "output in run 1"},
        {"UPDATE versions SET text = 'steps: [1]' WHERE number = 2", "version flow.yaml@2 was changed"},
        {"DELETE FROM files", "version flow.yaml@2 was changed"},
        {"DELETE FROM versions WHERE number = 2", "(entry 2) was removed"},
        {"UPDATE versions SET number = 3 WHERE number = 1", "version flow.yaml@3 was reordered"},
        {"UPDATE chain SET time = '2020' WHERE id = 5", "entry 5 of the chain, for run 2 (flow.yaml@1), was changed"},
        {"UPDATE chain SET id = 0 WHERE id = 4", "entry 0 of the chain was reordered"},
        {"INSERT INTO runs (uid, version, began, ended, status) VALUES ('a', 1, 90, 91, 'passed')",
         "run 4 was slipped in"},
        {without_run(2), "(entry 5, after run 1) was removed"},
        {without_run(2) + "DELETE FROM chain WHERE id IN (5, 6)", "what came before entry 7"},
        {without_run(3) + "DELETE FROM chain WHERE id > 6", "what came after run 2 was removed"},
    }));
    tamper(sql);
    const auto [status, output] = call({"verify"});
    INFO(sql << "\n" << output);
    CHECK(status == 1);
    CHECK(holds(output, named));
}

TEST_CASE_METHOD(Audited, "only a head that was kept shows that a store was rolled back") {
    const Receipt first = add_run();
    fs::copy(file, folder / "earlier.db");
    const Receipt second = add_run(Status::failed);
    CHECK(ask({"verify", "--head", first.head.substr(0, 8), "--head", second.head})["head"] == second.head);
    CHECK(call({"verify", "--store", "earlier.db", "--head", first.head}).status == 0);
    CHECK(call({"verify", "--store", "earlier.db", "--head", second.head}).status == 1);
    CHECK(call({"verify", "--head", ""}).status == 2);
}

TEST_CASE_METHOD(Audited, "a run that is going on verifies, outlasts prune and is not merged") {
    const auto run = open().begin_run(version);
    click(*run, 1, keypad(1), keypad(2));
    CHECK(call({"verify"}).status == 0);
    CHECK(ask({"prune", "--keep", "0"})["runs"] == 0);
    CHECK(holds(call({"merge", file.string(), "--store", "all.db"}).output, "still being written"));
    run->end({.status = Status::passed});
    CHECK(ask({"verify"})["steps"] == 1);
}

TEST_CASE_METHOD(Audited, "prune frees what only old runs used, and the store still verifies") {
    const Receipt oldest = add_run(Status::failed, version, 0, noise_shot(600, 1));
    add_run(Status::passed, add_recording(1, "other.yaml"));
    const Receipt latest = add_run();
    const auto size = fs::file_size(file);
    CHECK(call({"prune"}).status == 2);
    CHECK(call({"prune", "--older-than", "30"}).status == 2);
    CHECK(call({"prune", "--keep", "-1"}).status == 2);
    CHECK(ask({"prune", "--older-than", "1d", "--keep", "1"})["runs"] == 0);
    CHECK(ask({"prune", "--keep", "0", "--dry-run"})["runs"] == 3);
    CHECK(ask({"prune", "--keep", "1"})["runs"] == 1);
    CHECK(fs::file_size(file) < size / 4);
    CHECK(same(screenshot(latest.run, 2, "after"), keypad(3)));
    CHECK(ask({"verify", "--head", oldest.head})["runs"] == 2);

    CHECK(ask({"prune", "--older-than", "0s"})["runs"] == 2);
    CHECK(add_run().run == 4);
    CHECK(ask({"verify"})["versions"] == 2);
    tamper(
        "DELETE FROM panes; DELETE FROM steps; INSERT INTO pruned SELECT (SELECT max(pruning) FROM pruned), id "
        "FROM chain WHERE id >= (SELECT began FROM runs); DELETE FROM runs");
    CHECK(holds(call({"verify"}).output, "the list of the runs that were pruned"));
}

TEST_CASE_METHOD(Audited, "merge joins shards into one history that holds each shard's head") {
    const Audited one;
    const Audited two;
    one.add_run();
    one.add_run(Status::passed, one.add_recording(1));
    one.call({"prune", "--keep", "1"});
    const Receipt from_two = two.add_run(Status::failed, two.add_recording(2), 0, keypad(9));
    const Receipt from_one = one.add_run();
    const Receipt own = add_run();

    const json merged = ask({"merge", one.file.string(), two.file.string()});
    CHECK(merged["merged"][0]["runs"] == 2);
    CHECK(merged["merged"][1]["versions"] == 1);
    CHECK(ask({"verify", "--head", own.head, "--head", from_one.head, "--head", from_two.head})["runs"] == 4);
    CHECK(holds(call({"show", "flow@3"}).output, "Key 2"));
    CHECK(same(screenshot(4, 2, "after"), keypad(9)));
    CHECK(ask({"log"})["runs"][2]["status"] == "failed");  // by time, not by number
    CHECK(ask({"merge", two.file.string(), one.file.string(), file.string()})["head"] == merged["head"]);

    SECTION("and again as they go on, in both directions") {
        two.add_run();
        call({"prune", "--keep", "1"});
        CHECK(ask({"merge", two.file.string()})["merged"][0]["runs"] == 1);
        CHECK(ask({"verify"})["runs"] == 2);
        two.ask({"merge", file.string()});
        CHECK(two.ask({"verify", "--head", own.head})["runs"] == 3);
        ask({"merge", two.file.string(), "--store", "new.db"});
        CHECK(ask({"verify", "--store", "new.db", "--head", from_one.head})["runs"] == 3);
    }
    SECTION("but not one that was changed") {
        two.add_run(Status::failed);
        two.tamper("UPDATE runs SET status = 'passed'");
        CHECK(holds(call({"merge", two.file.string()}).output, "was changed"));
        CHECK(call({"merge", "nothing.db"}).status == 2);
        CHECK(ask({"verify"})["head"] == merged["head"]);
    }
}

TEST_CASE_METHOD(Audited, "once keys are carried by merge and outlive prune") {
    const Audited shard;
    shard.add_run();
    for (const char* key : {"invoice-1", "invoice-2"}) {  // the second comes with no new run
        const auto ledger = open_ledger(shard.file, "a test");
        ledger->take(key);
        ledger->note(key, Work::done);
        ledger->release(key);
        ask({"merge", shard.file.string()});
        ask({"prune", "--keep", "0"});
        CHECK(open_ledger(file, "a test")->take(key) == Work::done);
    }
}

TEST_CASE_METHOD(Audited, "log tells how each script has fared") {
    const Version first = add_recording(1, "a/pay.yaml");
    for (const Status status : {Status::passed, Status::failed, Status::interrupted, Status::passed, Status::passed}) {
        add_run(status, first);
    }
    add_run(Status::failed, add_recording(2, "a/pay.yaml"));
    for (const int row : {2, 3, 2, 3})
        add_run(row == 2 ? Status::passed : Status::failed, add_recording(1, "b/pay.yaml"), row);

    const json log = ask({"log", "a/pay", "-n", "2"});
    CHECK(log["scripts"][0]["pass_rate"] == 0.6);
    CHECK(log["scripts"][0]["flakiness"] == 2.0 / 3);
    CHECK(log["scripts"][0]["median_ms"] == 2000);
    CHECK(log["versions"].size() == 2);
    CHECK(log["reobserved"] == json::array({{{"line", 2}, {"description", "click key 2"}, {"times", 6}}}));
    CHECK(log["runs"].size() == 2);
    CHECK(log["runs"][0]["run"] == 6);
    CHECK(ask({"log", "b/pay.yaml"})["scripts"][0]["flakiness"] == 0);
    CHECK(ask({"log"})["scripts"].size() == 3);
    CHECK(holds(call({"log"}).output, "60%"));
    CHECK(holds(call({"log", "pay"}).output, "a/pay.yaml or b/pay.yaml"));
    CHECK(call({"log", "--store", "nowhere/store.db"}).status == 2);
    CHECK_FALSE(fs::exists(folder / "nowhere"));
}

TEST_CASE_METHOD(Audited, "show, diff and restore work on versions, and lose nothing") {
    add_recording(1);
    add_recording(2);
    CHECK(call({"show", "flow@1"}).output == "steps: []\n");
    CHECK(ask({"show", "flow"})["version"] == 3);
    CHECK(call({"show", "flow@9"}).status == 2);
    CHECK(ask({"show", std::to_string(add_run().run)})["steps"][1]["reobserved"] == true);

    const json diff = ask({"diff", "flow@2", "flow@3"});
    CHECK(holds(diff["patch"],
                "--- flow.yaml@2\n+++ flow.yaml@3\n@@ -1,4 +1,4 @@\n format: 1\n steps:\n-  - click: Key 1\n"));
    REQUIRE(diff["files"].size() == 1);
    CHECK(diff["files"][0]["areas"].size() >= 2);
    CHECK(fs::exists(folder.path() / diff["files"][0]["drawing"].get<std::string>()));
    CHECK(ask({"diff", "flow@1", "flow@2"})["files"][0]["change"] == "added");

    write_file(folder / "flow.yaml", "half an edit");
    CHECK(call({"diff", "flow@2", "--exit-code"}).status == 1);
    CHECK(ask({"restore", "flow@2"})["replaced"]["version"] == 4);
    CHECK(call({"show", "flow@4"}).output == "half an edit");
    CHECK(call({"diff", "flow@2", "--exit-code"}).output.empty());
    CHECK(call({"check", "flow.yaml"}).status == 0);
    ask({"restore", "flow@3", "--to", "copy.yaml"});
    CHECK(ask({"diff", "flow@3", "copy.yaml"})["same"] == true);
    CHECK(call({"restore", "flow@4"}).status == 0);
    CHECK(read_file(folder / "flow.yaml") == "half an edit");
}

TEST_CASE("a diff holds both texts, with the fewest changes") {
    std::mt19937 random(1);
    const auto some_text = [&] {
        std::string text;
        for (auto lines = random() % 12; lines > 0; --lines) text += {static_cast<char>('a' + random() % 3), '\n'};
        return text;
    };
    for (int round = 0; round < 500; ++round) {
        const std::string from = some_text();
        const std::string to = some_text();
        CAPTURE(from, to);
        std::string old_side;
        std::string new_side;
        int kept = 0;
        for (const auto& [sign, text] : diff_lines(from, to)) {
            if (sign != '+') old_side += text;
            if (sign != '-') new_side += text;
            kept += sign == ' ' ? 1 : 0;
        }
        REQUIRE(old_side == from);
        REQUIRE(new_side == to);
        std::array<std::array<int, 13>, 13> common{};
        for (size_t x = 0; x < from.size() / 2; ++x) {
            for (size_t y = 0; y < to.size() / 2; ++y) {
                common[x + 1][y + 1] =
                    from[2 * x] == to[2 * y] ? common[x][y] + 1 : std::max(common[x][y + 1], common[x + 1][y]);
            }
        }
        REQUIRE(kept == common[from.size() / 2][to.size() / 2]);
    }
    CHECK(unified_diff(diff_lines("a\n1\n2\n3\n4\n5\n6\n7\nb", "1\n2\n3\n4\n5\n6\n7\nb\n"), "x", "y") ==
          "--- x\n+++ y\n@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,4 +5,4 @@\n 5\n 6\n 7\n-b\n\\ No newline at end of "
          "file\n+b\n");
}

TEST_CASE_METHOD(Audited, "a report replaces an earlier one, and nothing else") {
    const fs::path out = folder / "out";
    const auto files = [&] { return std::distance(fs::recursive_directory_iterator(out), {}); };
    write_file(out / "index.html", "<p>mine");
    CHECK(call({"report"}).status == 2);
    add_run(Status::passed, version, 0, noise_shot(1600, 2));
    add_run();
    CHECK(call({"report", "-o", "out"}).status == 2);
    CHECK(call({"report", "-o", "out/index.html"}).status == 2);
    CHECK(call({"report", "7"}).status == 2);
    fs::rename(out / "index.html", out / "mine.html");

    CHECK(ask({"report", "1", "-o", "out"})["report"] == "out/index.html");
    CHECK(files() > 3);  // too large for the page alone
    ask({"report", "flow", "-o", "out"});
    CHECK(files() == 2);
    CHECK(read_file(out / "mine.html") == "<p>mine");

    const std::string page = *read_file(write_html_report(out, file, {{2}, {{}, "bad.yaml", "</script><!--"}}));
    CHECK_FALSE(holds(page, "</script><!--"));
    CHECK(page.find("\"title\":\"bad.yaml\"") < page.find("\"title\":\"flow.yaml\""));
}

}  // namespace stillclick::testing
