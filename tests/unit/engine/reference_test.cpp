#include "fake_desktop.hpp"
#include "player/guards/guards.hpp"
#include "support/catch.hpp"

namespace stillclick::testing {
namespace {

using Events = std::vector<std::string>;

struct ExportApp : FakeDesktop {
    ExportApp() {
        const auto finish = [this] { window().items.push_back({"导出完成", {100, 96, 120, 24}}); };
        windows.push_back(
            {1, "确认导出", {0, 0, 280, 140}, {{"account-A", {10, 6, 120, 24}}, {"导出", {100, 40, 80, 40}, finish}}});
    }
    FakeWindow& window() { return windows.front(); }
};

Recording recorded_with_point(Point point) {
    static const Recording original = ExportApp().record_clicks({{140, 60}}, "account-A");
    Recording recording = original;
    REQUIRE(recording.script.steps.size() == 1);
    Step& step = recording.script.steps[0];
    REQUIRE(step.region == Rect(100, 40, 80, 40));
    std::get<Click>(step.action).target.at = point - step.region->tl();
    return recording;
}

/// One pass through the guards and, if they hold, the last look and the click.
struct Attempt {
    Attempt(ExportApp& app, const Recording& recording) : stage(app.desktop()), first(stage.observer.look()) {
        const Script& script = recording.script;
        const MemoryPictures pictures(recording.files);
        const Variables variables{{"account", "account-A"}};
        const std::vector<std::string> secrets;
        PictureCache cache(pictures, script.steps);
        const Planner planner(cache, variables);
        const Plan plan = planner.plan(script.steps[0]);
        AccountGuard account(*script.account, variables, planner, plan.notes);
        Call call(app, 1s, secrets);
        const Verdict verdict = Guards(stage, call, plan, &account, {}, {}).judge({first, Effort::last});
        if (const auto* objection = std::get_if<NotYet>(&verdict)) {
            failure = objection->failure;
            return;
        }
        stage.desktop.screen.frozen([&] {
            failure = outdated(std::get<Permit>(verdict), *stage.observer.look());
            if (failure) return;
            stage.desktop.input.move(*std::get<Permit>(verdict).point);
            stage.desktop.input.button(Button::left, true);
            stage.desktop.input.button(Button::left, false);
        });
        stage.desktop.screen.wait_for_change(app.now() + 1s);
    }

    Stage stage;
    SharedObservation first;
    std::optional<Failure> failure;
};

}  // namespace

TEST_CASE("One attempt: a click inside or on the edge gives revision 2, and leaves the first observation alone") {
    const Point point = GENERATE(Point(140, 60), Point(100, 40), Point(180, 80));
    ExportApp app;
    const uint64_t untouched = pixel_hash(ExportApp().desktop().screen.look().windows[0].pixels);
    Attempt attempt(app, recorded_with_point(point));

    CHECK_FALSE(attempt.failure);
    CHECK(std::ranges::count(app.received, "click 导出") == 1);
    CHECK(app.window().items.back().text == "导出完成");
    CHECK(attempt.stage.observer.look()->revision == 2);
    CHECK(attempt.first->revision == 1);
    CHECK(pixel_hash(attempt.first->scene.windows[0].pixels) == untouched);
}

TEST_CASE("One attempt: each guard by itself keeps the click from being sent") {
    ExportApp app;
    Point point(140, 60);
    std::pair<Guard, Reason> expected;
    SECTION("another account") {
        app.window().items[0].text = "account-B";
        expected = {Guard::account, Reason::account_mismatch};
    }
    SECTION("a stale revision") {
        app.before_freeze = [&] { app.window().items[1].box.x += 90; };
        expected = {Guard::revision, Reason::stale_revision};
    }
    SECTION("a point outside") {
        point = {181, 60};
        expected = {Guard::region, Reason::target_missing};
    }
    SECTION("another title") {
        app.window().title = "确认删除";
        expected = {Guard::window, Reason::window_mismatch};
    }
    const Attempt attempt(app, recorded_with_point(point));
    REQUIRE(attempt.failure);
    CHECK(attempt.failure->guard == expected.first);
    CHECK(attempt.failure->reason == expected.second);
    CHECK(app.received.empty());
}

TEST_CASE("The loop stops for the account, and observes again for the other guards") {
    ExportApp app;
    const Recording recording = recorded_with_point({140, 60});
    SECTION("another account") {
        app.window().items[0].text = "account-B";
        CHECK(app.replay(recording).reason == Reason::account_mismatch);
        CHECK(app.received.empty());
        return;
    }
    SECTION("the button moves just before the click") {
        app.before_freeze = [&] { app.window().items[1].box.x = 190; };
    }
    SECTION("the title comes right") {
        app.window().title = "载入中";
        app.after(1s, [&] { app.window().title = "确认导出"; });
    }
    CHECK(app.replay(recording).status == Status::passed);
    CHECK(app.received == Events{"click 导出"});
}

}  // namespace stillclick::testing
