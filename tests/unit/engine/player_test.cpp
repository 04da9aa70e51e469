#include <random>

#include "fake_desktop.hpp"
#include "schema/yaml.hpp"
#include "support/catch.hpp"

namespace stillclick::testing {
namespace {

using Events = std::vector<std::string>;

constexpr int row_pitch = 44;

/// Four bills, each with a button that asks before it pays.
struct Bills : FakeDesktop {
    Bills() {
        windows.push_back(
            {1, "Bills", {50, 50, 420, 320}, {{"User alice", {10, 6, 120, 24}}, {"Ready", {10, 280, 300, 24}}}});
        for (int row = 0; row < 4; ++row) {
            const std::string bill = "Bill " + std::to_string(21 + row);
            main().items.push_back({bill, {10, 50 + row * row_pitch, 120, 34}});
            main().items.push_back({"Pay", {200, 50 + row * row_pitch, 70, 34}, [=, this] { ask(bill); }});
        }
    }

    FakeWindow& main() { return windows.back(); }

    void ask(const std::string& bill) {
        const auto pay = [=, this] {
            paid.push_back(bill);
            windows.remove_if([](const FakeWindow& window) { return window.id == 2; });
            focus = 1;
            if (reports) main().items[1].text = "Paid " + bill;
        };
        windows.push_front({2,
                            "Confirm",
                            {40, 40, 240, 110},
                            {{"Pay " + bill + " now?", {20, 10, 200, 24}}, {"Yes", {80, 56, 70, 34}, pay}},
                            WindowKind::dialog,
                            true,
                            true});
        if (!remark.empty()) {
            windows.front().box.height += 26;
            windows.front().item("Yes").box.y += 26;
            windows.front().items.push_back({remark, {20, 36, 200, 24}});
        }
        focus = 2;
    }

    void swap_rows(size_t a, size_t b) {
        for (const size_t part : {2, 3}) std::swap(main().items[part + 2 * a].box, main().items[part + 2 * b].box);
    }

    Events paid;
    bool reports = true;
    std::string remark;  ///< a second line in the dialog
};

const std::vector<Point> pay_bill_23{{285, 205}, {155, 113}};

const Recording& recording() {
    static const Recording made = Bills().record_clicks(pay_bill_23, "alice");
    return made;
}

}  // namespace

TEST_CASE("A recording names the row, the dialog, its message and the outcome") {
    const auto& steps = recording().script.steps;
    REQUIRE(steps.size() == 2);
    const std::string text = write_script(recording().script);
    for (const char* line : {"click: {text: Pay, near: Bill 23}", "then: {window: Confirm}",
                             "context: Pay Bill 23 now?", "{closed: Confirm}", "Paid Bill 23"}) {
        INFO(text);
        CHECK(text.find(line) != std::string::npos);
    }
    CHECK(steps[1].needs_account);
}

TEST_CASE("Equal pixels need no accessibility, and the account stands while the app's dialog hides it") {
    Bills app;
    const RunResult result = app.replay(recording());
    CHECK(result.status == Status::passed);
    CHECK(app.paid == Events{"Bill 23"});
    CHECK(app.tree_reads == 0);
    CHECK_FALSE(result.steps[0].reobserved);
    CHECK(result.steps[0].guards[0].guard == Guard::account);
    CHECK(result.steps[1].guards[0].how == "the last reading");
}

TEST_CASE("An input whose effect does not come is not sent again") {
    Bills app;
    app.reports = false;
    const RunResult result = app.replay(recording());
    CHECK(result.reason == Reason::effect_missing);
    CHECK(result.steps.back().sent);
    CHECK(app.received == Events{"click Pay", "click Yes"});
}

TEST_CASE("A dialog whose message has gained a line is not answered, unless the script drops its context") {
    Bills app;
    app.remark = "A fee of 40 is added";
    const RunResult result = app.replay(recording());
    CHECK(result.reason == Reason::context_changed);
    CHECK(result.message.find("fee of 40") != std::string::npos);
    CHECK(app.paid.empty());

    Recording loosened = recording();
    loosened.script.steps[1].context.clear();
    Bills again;
    again.remark = app.remark;
    CHECK(again.replay(loosened).status == Status::passed);
}

TEST_CASE("The part of a text that stays when the rest goes is an effect") {
    const auto with_total = [](Bills& app, const std::string& after) {
        app.main().items[1].text = "Sum 120 due";
        app.main().items.push_back({"Trim", {300, 230, 90, 34}, [&app, after] { app.main().items[1].text = after; }});
    };
    Bills recorded;
    with_total(recorded, "Sum 120");
    const Recording trimmed = recorded.record_clicks({{395, 297}});
    Bills wrong;
    with_total(wrong, "Sum 999");
    CHECK(wrong.replay(trimmed).reason == Reason::effect_missing);
}

TEST_CASE("Of two windows with one title, the recorded one gets the input") {
    const auto with_drafts = [](FakeDesktop& app, Events& discarded, const Events& cities) {
        for (const std::string& city : cities) {
            const int place = static_cast<int>(app.windows.size());
            app.windows.push_back(
                {app.windows.size() + 1,
                 "Editor",
                 {20 + 380 * place, 50, 300, 140},
                 {{"Draft for " + city, {10, 10, 200, 24}},
                  {"Discard", {10, 60, 100, 34}, [&discarded, city] { discarded.push_back(city); }}}});
        }
    };
    Events discarded;
    FakeDesktop recorded;
    with_drafts(recorded, discarded, {"Lisbon", "Oslo"});
    const Recording made = recorded.record_clicks({{80, 127}});
    FakeDesktop swapped;
    with_drafts(swapped, discarded, {"Oslo", "Lisbon"});
    CHECK(swapped.replay(made).status == Status::passed);
    FakeDesktop alone;
    with_drafts(alone, discarded, {"Oslo"});
    CHECK(alone.replay(made).reason == Reason::context_changed);
    CHECK(discarded == Events{"Lisbon", "Lisbon"});
}

TEST_CASE("Text that was there already is no effect") {
    Bills app;
    app.main().items[1].text = "Paid Bill 23";
    CHECK(app.replay(recording()).reason == Reason::effect_missing);
}

TEST_CASE("A change elsewhere does not starve a step") {
    Bills app;
    app.main().items.push_back({"0", {320, 6, 90, 24}});
    int ticks = 0;
    app.before_freeze = [&] { app.main().items.back().text = std::to_string(++ticks); };
    app.every(10ms, app.before_freeze);
    CHECK(app.replay(recording()).status == Status::passed);
    CHECK(app.paid == Events{"Bill 23"});
}

TEST_CASE("A counter that runs while recording is no effect") {
    const auto count_up = [](Bills& app, int from, Duration period) {
        app.main().items.push_back({"Uptime", {300, 6, 110, 24}});
        app.every(period, [&app, ticks = std::make_shared<int>(from)] {
            app.main().items.back().text = "Up " + std::to_string(++*ticks);
        });
    };
    const Duration period = GENERATE(Duration(100ms), Duration(730ms));
    Bills recorded;
    count_up(recorded, 100, period);
    Bills replayed;
    count_up(replayed, 500, period);
    CHECK(replayed.replay(recorded.record_clicks(pay_bill_23)).status == Status::passed);
}

TEST_CASE("An account that appears at a login binds from there") {
    const auto with_login = [](Bills& app, const std::string& user) {
        app.main().items[0].text = "Nobody";
        app.main().items.push_back(
            {"Log in", {300, 230, 90, 34}, [&app, user] { app.main().items[0].text = "User " + user; }});
    };
    Bills recorded;
    with_login(recorded, "alice");
    Recording login = recorded.record_clicks({{395, 297}, pay_bill_23[0], pay_bill_23[1]}, "alice");
    REQUIRE(login.script.steps.size() == 3);
    CHECK_FALSE(login.script.steps[0].needs_account);
    login.script.steps[0].then.clear();

    Bills app;
    with_login(app, "alicia");
    CHECK(app.replay(login).reason == Reason::account_mismatch);
    CHECK(app.received == Events{"click Log in"});
}

TEST_CASE("A crash fails the run even where the last effect is only that a window closed") {
    Recording closing = recording();
    closing.script.steps[1].then.pop_back();
    Bills app;
    app.before_freeze = [&] {
        if (app.windows.size() < 2) return;
        app.windows.front().item("Yes").on_click = [&] {
            app.windows.clear();
            app.ending = "exited with status 70";
        };
    };
    CHECK(app.replay(closing).reason == Reason::app_exited);
}

TEST_CASE("Whatever happens just before a click, it pays the recorded bill or nothing") {
    const unsigned seed = GENERATE(range(1U, 41U));
    INFO("seed " << seed);
    std::mt19937 random(seed);
    Bills app;
    bool switched = false;
    const auto disturb = [&] {
        const auto is_cover = [](const FakeWindow& window) { return !window.ours; };
        const bool is_asking = std::ranges::count(app.windows, 2, &FakeWindow::id) > 0;
        const auto choice = random() % 16;
        if (choice < 3) app.swap_rows(random() % 4, random() % 4);
        if (choice == 3) app.main().box.x = 50 + static_cast<int>(random() % 200);
        if (choice == 4 && std::ranges::none_of(app.windows, is_cover)) {
            app.windows.push_front({9, "other", {100, 90, 400, 200}, {}, WindowKind::popup, false});
            app.after(200ms, [&app, is_cover] { app.windows.remove_if(is_cover); });
        }
        if (choice == 5 && !is_asking && app.received.empty()) {
            app.main().items[0].text = "User bob";
            switched = true;
        }
    };
    app.before_freeze = disturb;
    const RunResult result = app.replay(recording());
    CHECK((result.status == Status::passed) == !switched);
    CHECK(app.received == (switched ? Events{} : Events{"click Pay", "click Yes"}));
    CHECK(app.paid == (switched ? Events{} : Events{"Bill 23"}));
}

namespace {

/// Its button puts texts on one line, each at its time after the click.
struct Saver : FakeDesktop {
    explicit Saver(const std::vector<std::pair<Duration, std::string>>& texts) {
        const auto save = [=, this] {
            for (const auto& [delay, text] : texts) after(delay, [this, said = text] { say(said); });
        };
        windows.push_back(
            {1, "Saver", {50, 50, 300, 200}, {{"", {10, 10, 200, 24}}, {"Save", {10, 80, 70, 34}, save}}});
    }
    void say(const std::string& text) { windows.front().items[0].text = text; }
};

const std::vector<Point> save{{95, 147}};

}  // namespace

TEST_CASE("A message that has faded before the person goes on is checked") {
    const Recording saved = Saver({{100ms, "Saved order 7"}, {3s, ""}}).record_clicks(save, {}, 8s);
    CHECK(Saver({{100ms, "Saved order 7"}, {3s, ""}}).replay(saved).status == Status::passed);
    CHECK(Saver({{100ms, "Could not save"}, {3s, ""}}).replay(saved).reason == Reason::effect_missing);
}

TEST_CASE("A hint that stood while the pointer rested elsewhere is no message") {
    Saver shown({{1500ms, "Prints the order"}, {4100ms, ""}});
    shown.after(3400ms, [&] { shown.point_at({300, 200}); });
    shown.after(6400ms, [&] { shown.point_at({200, 120}); });
    CHECK(Saver({}).replay(shown.record_clicks(save, {}, 8s)).status == Status::passed);
}

TEST_CASE("A word of progress is not checked, however long it stood") {
    const Recording slow = Saver({{100ms, "Please wait"}, {3s, "Saved order 7"}}).record_clicks(save, {}, 8s);
    CHECK(Saver({{1ms, "Saved order 7"}}).replay(slow).status == Status::passed);
    CHECK(Saver({{1ms, "Please wait"}}).replay(slow).reason == Reason::effect_missing);

    const Recording silent = Saver({{100ms, "Saving..."}, {3s, ""}}).record_clicks(save, {}, 8s);
    CHECK(Saver({}).replay(silent).status == Status::passed);
}

TEST_CASE("A click waits for the backdrop of a dialog within the window, which outlasts its pixels") {
    struct Page : FakeDesktop {
        Page() {
            const auto close = [this] {
                windows.front().items[0].text = "Saved order 7";
                is_blocked = true;
                after(40ms, [this] { is_blocked = false; });
            };
            const auto open = [this] { windows.front().items[0].text = is_blocked ? "Saved order 7" : "Late orders"; };
            windows.push_back({1,
                               "Page",
                               {50, 50, 300, 200},
                               {{"Save order 7?", {10, 10, 200, 24}},
                                {"Yes", {10, 80, 70, 34}, close},
                                {"Late", {110, 80, 70, 34}, open}}});
        }
        bool is_blocked = false;
    };
    Recording saved = Page().record_clicks({{95, 147}, {195, 147}});
    saved.script.steps.at(0).context = {Shows{{.label = Pattern::literal("Save order 7?")}}};
    CHECK(Page().replay(saved).status == Status::passed);
}

TEST_CASE("Two clicks on one text are no double click, although a button was pressed between them") {
    const std::vector<Point> points{{95, 72}, save[0], {95, 72}};
    Saver shown({});
    shown.say("Order 7 of today");
    const Recording saved = shown.record_clicks(points);
    Saver app({});
    app.say("Order 7 of today");
    Instant saved_at;
    app.windows.front().item("Save").on_click = [&] { saved_at = app.now(); };
    Instant last_click;
    app.before_freeze = [&] { last_click = app.now(); };
    CHECK(app.replay(saved).status == Status::passed);
    CHECK(last_click - saved_at > 400ms);
}

TEST_CASE("The first input waits for a start that has not yet come to the recorded screen") {
    const auto start = [](Saver& app) {
        app.say("Welcome back");
        app.after(500ms, [&app] { app.say(""); });
    };
    Saver shown({{600ms, "Saved order 7"}});
    start(shown);
    const Recording saved = shown.record_clicks(save, {}, 2s);

    Saver app({});
    start(app);
    std::string at_the_click;
    app.windows.front().item("Save").on_click = [&] {
        at_the_click = app.windows.front().items[0].text;
        app.say("Saved order 7");
    };
    const Instant began = app.now();
    CHECK(app.replay(saved).status == Status::passed);
    CHECK(at_the_click.empty());
    CHECK(app.now() - began < 700ms);
}

TEST_CASE("An answer that came only after the next click is checked after both") {
    struct Adder : FakeDesktop {
        explicit Adder(Duration delay) {
            const auto answer = [=, this] { after(delay, [this] { windows.front().items[0].text = "Total 135"; }); };
            windows.push_back({1,
                               "Adder",
                               {50, 50, 300, 200},
                               {{"Ready", {10, 10, 200, 24}},
                                {"Add", {10, 80, 70, 34}, answer},
                                {"Copy", {110, 80, 70, 34}, [] {}}}});
        }
    };
    const Recording slow = Adder(1200ms).record_clicks({{95, 147}, {195, 147}});
    REQUIRE(slow.script.steps.size() == 3);
    CHECK(describe(slow.script.steps[2].action) == "expect Total 135");
    Adder quick(1ms);
    CHECK(quick.replay(slow).steps.back().status == Status::passed);
    Adder broken(1h);
    CHECK(broken.replay(slow).steps.back().status == Status::failed);
}

}  // namespace stillclick::testing
