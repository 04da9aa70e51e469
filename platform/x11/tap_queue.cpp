#include "platform/x11/tap_queue.hpp"

#include <algorithm>
#include <utility>

namespace stillclick::x11 {
namespace {

// No message says that a key will not be offered, or that a click will commit nothing; only time can tell.
constexpr Duration wait_for_likely_offer = 1s;
constexpr Duration wait_for_unlikely_offer = 150ms;
constexpr Duration wait_for_commit_by_click = 300ms;
constexpr Duration wait_for_answer = 5s;
/// The match of the clocks gets better with time, so one stamp can give two instants.
constexpr Duration stamp_tolerance = 20ms;

}  // namespace

void EventQueue::add(const InputEvent& event) {
    const auto* button = std::get_if<ButtonChanged>(&event.what);
    const bool press = button != nullptr && button->down;
    entries_.push_back({event, press && listening_ ? Stage::waiting : Stage::settled});
}

void EventQueue::add_key(Instant at, uint32_t code, const Keystroke& stroke) {
    entries_.push_back(
        {{at, KeyPressed{}}, listening_ ? Stage::waiting : Stage::settled, stroke, code, ++last_ticket_});
}

EventQueue::Ticket EventQueue::offered(uint32_t code, std::optional<Instant> at) {
    offers_likely_ = heard_from_ = true;
    const auto key = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.stage == Stage::waiting && entry.stroke && entry.code == code &&
               (!at || std::chrono::abs(entry.event.at - *at) <= stamp_tolerance);
    });
    if (key == entries_.end()) return 0;
    // Keys are offered in order, so those before this one never will be.
    for (auto earlier = entries_.begin(); earlier != key; ++earlier) {
        if (earlier->stage == Stage::waiting) earlier->stage = Stage::settled;
    }
    key->stage = Stage::offered;
    return key->ticket;
}

void EventQueue::answered(Ticket ticket, bool taken) {
    const auto key = std::ranges::find(entries_, ticket, &Entry::ticket);
    if (ticket == 0 || key == entries_.end()) return;
    heard_from_ = true;
    key->stage = taken ? Stage::taken : Stage::settled;
    composing_ = taken && !key->caused_output;
}

void EventQueue::committed(std::string text, Instant now) {
    if (!text.empty()) insert_output({{{}, KeyPressed{.text = std::move(text)}}}, now);
}

void EventQueue::forwarded(const Keystroke& stroke, Instant now) {
    insert_output({{{}, KeyPressed{}}, Stage::settled, stroke}, now);
}

/// What the input method puts out comes before the input that it is still working on, and at that input's time.
void EventQueue::insert_output(Entry entry, Instant now) {
    const auto cause = std::ranges::find_if(
        entries_, [](const Entry& other) { return other.stage == Stage::waiting || other.stage == Stage::offered; });
    entry.event.at = cause == entries_.end() ? now : cause->event.at;
    if (cause != entries_.end()) cause->caused_output = true;
    composing_ = false;
    entries_.insert(cause, std::move(entry));
}

bool EventQueue::still_waits(const Entry& entry, Instant now) const {
    // A slow app may be far behind, so the wait counts from the last sign that it is still working through the keys.
    const Duration age = now - std::max(entry.event.at, last_heard_from_);
    if (entry.stage == Stage::offered) return age < wait_for_answer;
    if (entry.stage != Stage::waiting) return false;
    if (!entry.stroke) return composing_ && age < wait_for_commit_by_click;
    return age < (offers_likely_ ? wait_for_likely_offer : wait_for_unlikely_offer);
}

std::optional<Instant> EventQueue::oldest() const {
    return entries_.empty() ? std::nullopt : std::optional(entries_.front().event.at);
}

std::vector<InputEvent> EventQueue::take(Instant now) {
    if (std::exchange(heard_from_, false)) last_heard_from_ = now;
    std::vector<InputEvent> events;
    for (; !entries_.empty() && !still_waits(entries_.front(), now); entries_.pop_front()) {
        Entry& entry = entries_.front();
        // Over XIM, silence is the only answer for a key that is taken.
        if (entry.stage == Stage::taken || entry.stage == Stage::offered) {
            if (!first_taken_ && !entry.caused_output) first_taken_ = entry.event.at;
            continue;
        }
        if (entry.stroke) {
            if (entry.stage == Stage::waiting) offers_likely_ = false;
            auto key = composer_.feed(*entry.stroke);
            if (!key) continue;
            entry.event.what = std::move(*key);
        } else if (auto* commit = std::get_if<KeyPressed>(&entry.event.what)) {
            commit->begun = first_taken_;
        } else if (std::holds_alternative<ButtonChanged>(entry.event.what)) {
            composer_.reset();

            offers_likely_ = true;
            composing_ = false;
        }
        if (!std::holds_alternative<PointerMoved>(entry.event.what)) first_taken_.reset();
        entry.event.at = last_given_ = std::max(entry.event.at, last_given_);
        events.push_back(std::move(entry.event));
    }
    return events;
}

}  // namespace stillclick::x11
