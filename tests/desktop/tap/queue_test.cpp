#include <xkbcommon/xkbcommon-keysyms.h>

#include "platform/x11/tap_queue.hpp"
#include "support/catch.hpp"

using namespace stillclick;

namespace {

/// A queue with an input method running, on a clock that the test sets. A key's code is its letter.
struct Queue {
    Queue() { queue.expect_verdicts(true); }

    x11::EventQueue::Ticket press_and_offer(char letter) {
        press(letter);
        return queue.offered(letter, now);
    }
    void press(char letter) { queue.add_key(now += 50ms, letter, {static_cast<xkb_keysym_t>(letter)}); }
    void click() { queue.add({now += 50ms, ButtonChanged{.down = true}}); }
    std::string given() {
        std::string words;
        for (const InputEvent& event : queue.take(now)) {
            const auto* key = std::get_if<KeyPressed>(&event.what);
            words += key == nullptr ? "<click>" : key->text.empty() ? "<" + key->chord.key + ">" : key->text;
        }
        return words;
    }

    x11::EventQueue queue{{}};
    Instant now;
};

}  // namespace

TEST_CASE_METHOD(Queue, "a key and all after it wait for the input method's verdict") {
    const auto ticket = press_and_offer('a');
    const Instant pressed = now;
    click();
    CHECK(given().empty());
    now += 2s;
    CHECK(given().empty());
    CHECK(queue.oldest() == pressed);
    queue.answered(ticket, false);
    CHECK(given() == "a<click>");
}

TEST_CASE_METHOD(Queue, "text comes before a key that commits it and then passes") {
    queue.answered(press_and_offer('g'), true);
    const auto space = press_and_offer(' ');
    queue.committed("하", now);
    queue.answered(space, false);
    CHECK(given() == "하 ");
}

TEST_CASE_METHOD(Queue, "text that a click commits comes before the click") {
    queue.answered(press_and_offer('n'), true);
    click();
    CHECK(given().empty());
    queue.committed("你", now + 10ms);
    CHECK(given() == "你<click>");
}

TEST_CASE_METHOD(Queue, "a key that was not offered is let go by a later offer or by time") {
    press('a');
    queue.answered(press_and_offer('b'), true);
    CHECK(given() == "a");
    press('c');
    CHECK(given().empty());
    now += 2s;
    CHECK(given() == "c");
}

TEST_CASE_METHOD(Queue, "keys wait for an app that is far behind but still offering them") {
    for (const char letter : std::string("nihao")) press(letter);
    for (const char letter : std::string("nihao")) {
        now += 800ms;
        queue.answered(queue.offered(letter, std::nullopt), true);
        CHECK(given().empty());
    }
}

TEST_CASE_METHOD(Queue, "a key that the input method makes up stands for the one that it took") {
    const auto ticket = press_and_offer('h');
    queue.forwarded({XKB_KEY_BackSpace}, now);
    queue.answered(ticket, true);
    CHECK(given() == "<backspace>");
}
