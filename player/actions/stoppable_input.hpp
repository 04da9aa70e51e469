#pragma once

#include "base/errors.hpp"
#include "platform/desktop.hpp"
#include "platform/stop.hpp"

namespace stillclick {

/// Begins no input once a stop is requested, however long the player then takes to notice, as it does while it reads
/// text. It throws Stopped instead. What is held can still be let go.
class StoppableInput : public Input {
public:
    explicit StoppableInput(Input& input) : input_(input) {}

    void move(Point to) override { open().move(to); }
    void button(Button button, bool down) override { holding(down).button(button, down); }
    void wheel(Point notches) override { open().wheel(notches); }
    size_t prepare(std::u32string_view text, Instant deadline) override { return input_.prepare(text, deadline); }
    void type(std::u32string_view text) override { open().type(text); }
    bool may_drop(char32_t character) const override { return input_.may_drop(character); }
    void key(std::string_view name, bool down) override { holding(down).key(name, down); }
    bool delivered(Instant deadline) override { return input_.delivered(deadline); }

private:
    Input& open() {
        if (held_ == 0 && stop_requested()) throw Stopped();
        return input_;
    }

    Input& holding(bool down) {
        if (down) open();
        held_ += down ? 1 : -1;
        return input_;
    }

    Input& input_;
    int held_ = 0;
};

}  // namespace stillclick
