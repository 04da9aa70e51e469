#include "platform/win32/hotkeys.hpp"

#include "base/log.hpp"
#include "platform/win32/keys.hpp"

namespace stillclick::win32 {

Hotkeys::Hotkeys(std::vector<Hotkey> hotkeys)
    : hotkeys_(std::move(hotkeys)), pump_([this](UINT message, WPARAM index) {
          if (message == WM_HOTKEY && index < hotkeys_.size() && hotkeys_[index].on_press) hotkeys_[index].on_press();
      }) {
    pump_.call([&] {
        for (size_t index = 0; index < hotkeys_.size(); ++index) {
            const Chord& chord = hotkeys_[index].chord;
            const Modifiers& held = chord.modifiers;
            const UINT modifiers = MOD_NOREPEAT | (held.ctrl ? MOD_CONTROL : 0) | (held.alt ? MOD_ALT : 0) |
                                   (held.shift ? MOD_SHIFT : 0) | (held.super ? MOD_WIN : 0);
            const UINT key = key_named(chord.key).value_or(VkKeyScanW(wide(chord.key).at(0)) & 0xff);
            if (!RegisterHotKey(pump_.window(), index, modifiers, key))
                log::warning("the hotkey {} will not work: {}", chord.spelled(), last_error());
        }
    });
}

Hotkeys::~Hotkeys() {
    pump_.call([&] {
        for (size_t index = 0; index < hotkeys_.size(); ++index) UnregisterHotKey(pump_.window(), index);
    });
}

}  // namespace stillclick::win32
