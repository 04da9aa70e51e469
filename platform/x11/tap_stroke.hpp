#pragma once

#include <xkbcommon/xkbcommon-compose.h>

#include <memory>
#include <optional>

#include "platform/common/typing.hpp"
#include "platform/environment.hpp"

namespace stillclick::x11 {

/// A key that went down, with the layout applied.
struct Keystroke {
    xkb_keysym_t symbol = XKB_KEY_NoSymbol;
    Modifiers held;
};

/// From the state field of an event.
Modifiers modifiers_of(uint32_t state);

using common::is_shortcut;

/// Turns strokes into what they write or do, through dead keys and Compose sequences.
class Composer {
public:
    explicit Composer(const Environment& environment);

    std::optional<KeyPressed> feed(const Keystroke& stroke);
    /// Forgets a sequence that was begun.
    void reset();

private:
    std::unique_ptr<xkb_compose_state, void (*)(xkb_compose_state*)> state_{nullptr, xkb_compose_state_unref};
};

}  // namespace stillclick::x11
