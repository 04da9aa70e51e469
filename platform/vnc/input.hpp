#pragma once

#include <set>

#include "platform/vnc/client.hpp"

namespace stillclick::vnc {

/// Points are in the area, which the pointer leaves only to be parked.
class VncInput : public Input {
public:
    VncInput(Client& client, std::optional<Rect> area);
    ~VncInput() override;

    void move(Point to) override;
    void button(Button button, bool down) override;
    void wheel(Point notches) override;
    size_t prepare(std::u32string_view text, Instant /*deadline*/) override { return text.size(); }
    void type(std::u32string_view text) override;
    /// A server takes symbols, and finds keys for them in a layout that it does not tell of.
    bool may_drop(char32_t character) const override { return character > U'~'; }
    void key(std::string_view name, bool down) override;
    bool delivered(Instant deadline) override;

    /// The part of the server's screen that counts. Throws MachineError if the screen does not hold it.
    Rect area() const;
    Point pointer() const { return client_.pointer() - area().tl(); }
    /// Where the server draws the cursor into its pixels, moves it off them, unless a button is held. Says whether it
    /// did.
    bool park();

private:
    void await_change(posix::Limit limit);
    void set_buttons(uint8_t which, bool down);
    void set_key(uint32_t symbol, bool down);

    Client& client_;
    std::optional<Rect> area_;
    bool has_clicked_ = false;
    std::set<uint32_t> keys_;
};

}  // namespace stillclick::vnc
