#pragma once

#include <deque>

#include "platform/x11/tap_stroke.hpp"

namespace stillclick::x11 {

/// Puts the server's input and an input method's work into one order. The server does not know whether an input method
/// will take a key, so while one runs, each key waits here for its verdict, and all that follows waits behind it.
class EventQueue {
public:
    explicit EventQueue(const Environment& environment) : composer_(environment) {}

    /// Whether an input method is running.
    void expect_verdicts(bool expected) { listening_ = expected; }

    // From the server.
    void add(const InputEvent& event);
    void add_key(Instant at, uint32_t code, const Keystroke& stroke);

    // From the input method.
    using Ticket = uint64_t;
    /// The app has handed it this key; `at` is when that was pressed, if the protocol says. 0 if no such key waits.
    Ticket offered(uint32_t code, std::optional<Instant> at);
    void answered(Ticket ticket, bool taken);
    void committed(std::string text, Instant now);
    /// It sends the app a key of its own making.
    void forwarded(const Keystroke& stroke, Instant now);

    /// The events whose meaning is settled.
    std::vector<InputEvent> take(Instant now);
    /// The time of the first of the others.
    std::optional<Instant> oldest() const;

private:
    enum class Stage { settled, waiting, offered, taken };
    struct Entry {
        InputEvent event;
        Stage stage = Stage::settled;
        std::optional<Keystroke> stroke;
        uint32_t code = 0;
        Ticket ticket = 0;
        bool caused_output = false;
    };

    void insert_output(Entry entry, Instant now);
    bool still_waits(const Entry& entry, Instant now) const;

    Composer composer_;
    std::deque<Entry> entries_;
    bool listening_ = false;
    bool offers_likely_ = true;  ///< nothing has shown that the focused widget keeps its keys to itself
    bool composing_ = false;     ///< keys were taken, and no text has come of them yet
    Ticket last_ticket_ = 0;
    Instant last_given_;
    bool heard_from_ = false;  ///< since the last take
    Instant last_heard_from_;
    std::optional<Instant> first_taken_;  ///< since the last key, text or click that was given out
};

}  // namespace stillclick::x11
