#include "platform/x11/tap_keyboard.hpp"

#include <xkbcommon/xkbcommon-x11.h>

#include <utility>

#include "base/errors.hpp"
#include "platform/x11/layout.hpp"
#include "platform/x11/xkb.hpp"

namespace stillclick::x11 {
namespace {

constexpr xkb_keysym_t first_unicode_symbol = 0x1000000;

/// The symbols of a key without and with shift, as the server completes the list that it is given.
std::pair<xkb_keysym_t, xkb_keysym_t> levels_of(const std::vector<xkb_keysym_t>& symbols) {
    if (symbols.size() > 1 && symbols[1] != XKB_KEY_NoSymbol) return {symbols[0], symbols[1]};
    if (symbols[0] >= first_unicode_symbol) return {symbols[0], symbols[0]};
    return {xkb_keysym_to_lower(symbols[0]), xkb_keysym_to_upper(symbols[0])};
}

xkb_keysym_t choose(std::pair<xkb_keysym_t, xkb_keysym_t> levels, uint16_t state) {
    const auto [plain, shifted] = levels;
    const bool shift = (state & XCB_MOD_MASK_SHIFT) != 0;
    const bool caps = (state & XCB_MOD_MASK_LOCK) != 0;
    if (plain != shifted && xkb_keysym_to_upper(plain) == shifted) return shift != caps ? shifted : plain;
    const xkb_keysym_t symbol = shift ? shifted : plain;
    return caps ? xkb_keysym_to_upper(symbol) : symbol;
}

bool beyond_latin(xkb_keysym_t symbol) {
    const uint32_t character = xkb_keysym_to_utf32(symbol);
    return character >= U'Ͱ' && (character < U'Ḁ' || character >= U'⺀');
}

}  // namespace

KeyboardFollower::KeyboardFollower(Connection& connection)
    : connection_(connection), context_(xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES), xkb_context_unref) {
    use_xkb(connection_);
}

void KeyboardFollower::read_notices() {
    while (const Owned<xcb_generic_event_t> event{xcb_poll_for_event(connection_.get())}) {
        const auto* notice = reinterpret_cast<const xcb_xkb_new_keyboard_notify_event_t*>(event.get());
        noticed_ = true;
        // A key on another keyboard brings that keyboard's map with it, and no request in the stream marks the place.
        if (notice->xkbType == XCB_XKB_NEW_KEYBOARD_NOTIFY && notice->requestMinor == XCB_XKB_SET_MAP) stale_ = true;
    }
}

void KeyboardFollower::layout_loaded() {
    remapped_.clear();
    stale_ = true;
}

void KeyboardFollower::catch_up() {
    if (std::exchange(noticed_, false)) stale_ = true;
    fetch_if_stale();
}

void KeyboardFollower::fetch_if_stale() {
    if (!stale_) return;
    xkb_keymap* keymap = xkb_x11_keymap_new_from_device(context_.get(), connection_.get(),
                                                        xkb_x11_get_core_keyboard_device_id(connection_.get()),
                                                        XKB_KEYMAP_COMPILE_NO_FLAGS);
    // A map that changes while it is read may not add up; the next try will do.
    stale_ = keymap == nullptr;
    if (keymap) state_.reset(xkb_state_new(keymap));
    xkb_keymap_unref(keymap);
    if (!state_) throw MachineError("cannot read the keyboard's layout from the X server");
}

Keystroke KeyboardFollower::stroke(xcb_keycode_t code, uint16_t state) {
    fetch_if_stale();
    constexpr int group_shift = 13;
    xkb_state_update_mask(state_.get(), state & 0xff, 0, 0, 0, 0, state >> group_shift & 3);
    xkb_keysym_t symbol = xkb_state_key_get_one_sym(state_.get(), code);
    if (const auto remap = remapped_.find(code); remap != remapped_.end()) {
        const auto levels = levels_of(remap->second);
        if (levels.first != first_symbol(code, 0)) return {choose(levels, state), modifiers_of(state)};
    }
    Modifiers held = modifiers_of(state);
    // On the keypad, shift only undoes Num Lock.
    if (symbol >= XKB_KEY_KP_Home && symbol <= XKB_KEY_KP_Delete && (state & XCB_MOD_MASK_2) != 0) held.shift = false;
    if (is_shortcut(held) && beyond_latin(symbol)) symbol = latin_symbol(code);
    return {symbol, held};
}

xkb_keysym_t KeyboardFollower::first_symbol(xcb_keycode_t code, xkb_layout_index_t layout) const {
    const xkb_keysym_t* symbols = nullptr;
    const int count = xkb_keymap_key_get_syms_by_level(xkb_state_get_keymap(state_.get()), code, layout, 0, &symbols);
    return count > 0 ? symbols[0] : XKB_KEY_NoSymbol;
}

/// What toolkits match a shortcut by: the key's symbol in a Latin layout that is loaded too, or else in the US one.
xkb_keysym_t KeyboardFollower::latin_symbol(xcb_keycode_t code) const {
    const xkb_layout_index_t layouts = xkb_keymap_num_layouts_for_key(xkb_state_get_keymap(state_.get()), code);
    for (xkb_layout_index_t layout = 0; layout < layouts; ++layout) {
        const xkb_keysym_t symbol = first_symbol(code, layout);
        if (symbol > XKB_KEY_space && symbol <= XKB_KEY_asciitilde) return symbol;
    }
    constexpr size_t first_code = 10;
    constexpr std::string_view us_keys = R"(1234567890-=  qwertyuiop[]  asdfghjkl;'` \zxcvbnm,./)";
    const size_t index = code - first_code;
    return index < us_keys.size() && us_keys[index] != ' ' ? us_keys[index] : first_symbol(code, 0);
}

}  // namespace stillclick::x11
