#include <fmt/chrono.h>

#include "perception/locator/account.hpp"
#include "perception/locator/present_time.hpp"
#include "recorder/gestures.hpp"
#include "recorder/live_areas.hpp"
#include "support/catch.hpp"

namespace stillclick {
namespace {

Instant at(int ms) { return Instant{} + 1h + std::chrono::milliseconds(ms); }

struct Person {
    void click(int ms, Point down, std::optional<Point> up = {}) {
        gestures.feed({at(ms), ButtonChanged{down, Button::left, true}});
        gestures.feed({at(ms + 50), ButtonChanged{up.value_or(down), Button::left, false}});
    }
    void key(int ms, const std::string& chord, const std::string& text = "") {
        gestures.feed({at(ms), KeyPressed{Chord::parse(chord), text}});
    }
    std::vector<Gesture> done() {
        gestures.flush();
        return gestures.take();
    }
    Gestures gestures;
};

/// Whether an area that changes at these times, with clicks at those, is taken to move by itself.
bool is_live(const std::vector<int>& changes, const std::vector<int>& clicks) {
    std::multimap<int, bool> events;
    for (const int ms : clicks) events.emplace(ms, true);
    for (const int ms : changes) events.emplace(ms, false);
    LiveAreas areas;
    for (const auto& [ms, is_click] : events) {
        is_click ? areas.on_input(at(ms))
                 : areas.on_scene(at(ms), {.windows = {{.id = 1, .changed = {{10, 10, 40, 12}}}}});
    }
    return !areas.areas().empty();
}

std::vector<int> series(int from, int step, int until) {
    std::vector<int> times;
    for (int ms = from; ms < until; ms += step) times.push_back(ms);
    return times;
}

}  // namespace

TEST_CASE("Clicks close in time and place are one double click, and no others are") {
    Person person;
    person.click(0, {10, 10});
    person.click(150, {12, 11});
    person.click(1000, {10, 10});
    person.click(1150, {20, 10});
    person.click(1700, {20, 10});
    std::vector<int> counts;
    for (const Gesture& gesture : person.done()) counts.push_back(std::get<Clicked>(gesture.what).count);
    CHECK(counts == std::vector{2, 1, 1, 1});
}

TEST_CASE("A shaky click is a click, and a longer way a drag") {
    Person person;
    person.click(0, {10, 10}, Point(12, 8));
    person.click(1000, {10, 10}, Point(30, 10));
    const auto gestures = person.done();
    REQUIRE(gestures.size() == 2);
    CHECK(std::get<Clicked>(gestures[0].what).at == Point(10, 10));
    CHECK(std::get<Dragged>(gestures[1].what).to == Point(30, 10));
}

TEST_CASE("Typing is one text with its corrections made, and only keys that move about are counted up") {
    Person person;
    int ms = 0;
    for (const auto& [chord, text] : std::vector<std::pair<std::string, std::string>>{{"a", "a"},
                                                                                      {"s", "ß"},
                                                                                      {"backspace", ""},
                                                                                      {"b", "b"},
                                                                                      {"left", ""},
                                                                                      {"left", ""},
                                                                                      {"enter", ""},
                                                                                      {"enter", ""}}) {
        person.key(ms += 80, chord, text);
    }
    const auto gestures = person.done();
    REQUIRE(gestures.size() == 4);
    CHECK(std::get<Typed>(gestures[0].what).text == "ab");
    CHECK(std::get<Pressed>(gestures[1].what).times == 2);
    CHECK(std::get<Pressed>(gestures[3].what).times == 1);
}

TEST_CASE("Turns of the wheel add up until it turns back") {
    Person person;
    int ms = 0;
    for (const int notches : {1, 1, 1, -1}) person.gestures.feed({at(ms += 50), WheelTurned{{5, 5}, {0, notches}}});
    const auto gestures = person.done();
    REQUIRE(gestures.size() == 2);
    CHECK(std::get<Scrolled>(gestures[0].what).notches == Point(0, 3));
}

TEST_CASE("An area is live if it moves whether or not there is input") {
    const std::vector<int> clicks = series(1000, 900, 9000);
    CHECK(is_live(series(0, 30, 9000), clicks));
    CHECK(is_live(series(0, 1000, 9000), clicks));
    CHECK_FALSE(is_live(series(1020, 900, 9000), clicks));
    CHECK_FALSE(is_live({120, 1020, 1920, 2820, 3720, 4620, 5520}, clicks));
    CHECK_FALSE(is_live(series(1600, 900, 9000), clicks));
    CHECK_FALSE(is_live(series(1100, 100, 4000), {1000, 5000, 6000}));
}

TEST_CASE("A page that was loading at the start does not stay live") {
    LiveAreas areas;
    for (const int ms : series(0, 150, 1500))
        areas.on_scene(at(ms), {.windows = {{.id = 1, .changed = {{0, 0, 800, 600}}}}});
    areas.review(at(1500));
    REQUIRE_FALSE(areas.areas().empty());
    areas.on_input(at(2600));
    CHECK(areas.areas().empty());
}

TEST_CASE("A large area that answers an input late does not move by itself") {
    LiveAreas areas;
    for (const int ms : series(0, 200, 1500))
        areas.on_scene(at(ms), {.windows = {{.id = 1, .changed = {{0, 0, 800, 600}}}}});
    areas.on_input(at(1500));
    areas.on_scene(at(2000), {.windows = {{.id = 1, .changed = {{0, 0, 800, 600}}}}});
    areas.on_input(at(2600));
    CHECK(areas.areas().empty());
}

TEST_CASE("A key that repeats by itself is held, and one that is struck again is not") {
    const auto is_one_press = [](int delay, int interval) {
        Person person;
        person.key(0, "up");
        for (const int ms : series(delay, interval, 1500)) person.key(ms, "up");
        return std::get<Pressed>(person.done().at(0).what).held;
    };
    CHECK(is_one_press(660, 40));
    CHECK_FALSE(is_one_press(150, 150));
}

TEST_CASE("Only the present time and date are taken for such") {
    const std::time_t now = 1'800'000'000;
    const auto found = [&](const std::string& text) {
        const auto times = present_times(text, now);
        return times.empty() ? "" : times.front();
    };
    for (const char* format : {"{:%H:%M:%S}", "{:%H:%M}", "{:%I:%M %p}", "{:%Y-%m-%d}", "{:%d.%m.%Y}", "{:%m/%d/%y}",
                               "{:%d %B %Y}", "{:%a, %b %d, %Y}", "{:%Y年%m月%d日}"}) {
        const std::string present = fmt::format(fmt::runtime(format), fmt::localtime(now));
        const std::string past = fmt::format(fmt::runtime(format), fmt::localtime(now - 3 * 86'400 - 2'000));
        CHECK(found("Saved at " + present + ".") == present);
        CHECK(found("Saved at " + past + ".").empty());
    }
    CHECK(found("Total 4200").empty());
}

TEST_CASE("An account's name counts only where it stands whole") {
    for (const char* text : {"ann", "Signed in as ann.", "Mail (ann)", "用户：ann", "ann - Inbox"})
        CHECK(has_name(text, "ann"));
    for (const char* text : {"anna", "joann", "ann.lee", "ann-2", "x_ann", "Ann"}) CHECK_FALSE(has_name(text, "ann"));
    CHECK_FALSE(has_name("王芳芳", "王芳"));
}

}  // namespace stillclick
