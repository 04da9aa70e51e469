#include "platform/x11/layout.hpp"

#include <fmt/core.h>
#include <xkbcommon/xkbcommon-x11.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "platform/x11/xkb.hpp"

namespace stillclick::x11 {
namespace {

constexpr xcb_xkb_device_spec_t keyboard = XCB_XKB_ID_USE_CORE_KBD;
/// Past the Menu key lie media keys and unused codes, which are the same in every layout.
constexpr int last_main_key = 135;
constexpr int last_key = 255;
constexpr uint8_t two_level_type = 1;

template <class T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

bool on_keypad(xcb_keysym_t symbol) { return symbol >= XKB_KEY_KP_Space && symbol <= XKB_KEY_KP_Equal; }

/// Many characters have two symbols.
xcb_keysym_t canonical(xcb_keysym_t symbol) {
    const uint32_t character = xkb_keysym_to_utf32(symbol);
    return character ? xkb_utf32_to_keysym(character) : symbol;
}

/// Tries the keys with the modifiers held, which is right whatever types and actions the keymap has.
void add_strokes(Layout& layout, xkb_keymap* keymap, uint8_t group, const Stroke& modifiers, const Stroke& keys) {
    const Handle<xkb_state> state(xkb_state_new(keymap), xkb_state_unref);
    xkb_state_update_mask(state.get(), 0, 0, 0, 0, 0, group);
    for (const xcb_keycode_t modifier : modifiers) xkb_state_update_key(state.get(), modifier, XKB_KEY_DOWN);
    for (const xcb_keycode_t key : keys) {
        const xcb_keysym_t symbol = xkb_state_key_get_one_sym(state.get(), key);
        if (symbol == XKB_KEY_NoSymbol || on_keypad(symbol)) continue;
        if (const auto [entry, is_new] = layout.strokes.try_emplace(canonical(symbol), modifiers); is_new) {
            entry->second.push_back(key);
        }
    }
}

template <class T>
void append(std::string& bytes, const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

uint8_t use_xkb(const Connection& connection) {
    const uint8_t event = connection.require(xcb_xkb_id, "XKEYBOARD").first_event;
    connection.reply(xcb_xkb_use_extension_reply, xcb_xkb_use_extension(connection.get(), 1, 0));
    constexpr uint16_t events = XCB_XKB_EVENT_TYPE_NEW_KEYBOARD_NOTIFY | XCB_XKB_EVENT_TYPE_MAP_NOTIFY;
    constexpr uint16_t all_parts = 0xff;
    xcb_xkb_select_events(connection.get(), keyboard, events, 0, events, all_parts, all_parts, nullptr);
    return event;
}

KeyboardState read_state(const Connection& connection) {
    const auto state = connection.reply(xcb_xkb_get_state_reply, xcb_xkb_get_state(connection.get(), keyboard));
    return state ? KeyboardState{state->group, state->lockedMods} : KeyboardState{};
}

void set_locks(const Connection& connection, uint8_t which, bool on) {
    if (which) xcb_xkb_latch_lock_state(connection.get(), keyboard, which, on ? which : 0, 0, 0, 0, 0, 0);
}

Layout read_layout(const Connection& connection, uint8_t group, const std::vector<xcb_keycode_t>& lent) {
    const Handle<xkb_context> context(xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES), xkb_context_unref);
    const auto call = connection.waiting();
    const int32_t device = xkb_x11_get_core_keyboard_device_id(connection.get());
    const Handle<xkb_keymap> keymap(
        xkb_x11_keymap_new_from_device(context.get(), connection.get(), device, XKB_KEYMAP_COMPILE_NO_FLAGS),
        xkb_keymap_unref);
    connection.check();
    if (!keymap) throw MachineError("cannot read the keyboard's layout");

    Layout layout;
    Stroke keys;
    for (int key = xcb_get_setup(connection.get())->min_keycode; key <= last_key; ++key) {
        if (key <= last_main_key || std::ranges::count(lent, key) > 0) keys.push_back(key);
        if (key > last_main_key && xkb_keymap_num_layouts_for_key(keymap.get(), key) == 0)
            layout.empty_keys.push_back(key);
    }
    add_strokes(layout, keymap.get(), group, {}, keys);
    std::vector<Stroke> held{{}};
    for (const xcb_keysym_t modifier : {XKB_KEY_Shift_L, XKB_KEY_ISO_Level3_Shift}) {
        if (!layout.strokes.contains(modifier)) continue;
        for (Stroke modifiers : std::vector(held)) {
            modifiers.push_back(layout.strokes.at(modifier).back());
            add_strokes(layout, keymap.get(), group, modifiers, keys);
            held.push_back(std::move(modifiers));
        }
    }
    return layout;
}

void remap(const Connection& connection, const Loans& loans) {
    if (loans.empty()) return;
    xcb_connection_t* const x = connection.get();
    const xcb_keycode_t first = loans.begin()->first;
    const uint8_t count = loans.rbegin()->first - first + 1;
    const auto map =
        connection.reply(xcb_xkb_get_map_reply, xcb_xkb_get_map(x, keyboard, 0, XCB_XKB_MAP_PART_KEY_SYMS, 0, 0, first,
                                                                count, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    if (!map) throw MachineError("cannot read the keyboard's symbols");

    // The request takes a range of keys, so those between the lent ones are sent back as they came.
    std::string entries;
    uint16_t symbols = 0;
    const char* next = static_cast<const char*>(xcb_xkb_get_map_map(map.get()));
    for (int key = first; key < first + count; ++key) {
        const std::string_view old(next, xcb_xkb_key_sym_map_sizeof(next));
        next += old.size();
        const size_t before = entries.size();
        if (const auto loan = loans.find(key); loan == loans.end()) {
            entries += old;
        } else if (loan->second == XKB_KEY_NoSymbol) {
            append(entries, xcb_xkb_key_sym_map_t{});
        } else {
            append(entries,
                   xcb_xkb_key_sym_map_t{.kt_index = {two_level_type}, .groupInfo = 1, .width = 2, .nSyms = 2});
            append(entries, loan->second);
            append(entries, xkb_keysym_to_upper(loan->second));
        }
        symbols += (entries.size() - before - sizeof(xcb_xkb_key_sym_map_t)) / sizeof(xcb_keysym_t);
    }
    const auto call = connection.waiting();
    const Owned<xcb_generic_error_t> error(
        xcb_request_check(x, xcb_xkb_set_map_checked(x, keyboard, XCB_XKB_MAP_PART_KEY_SYMS, 0, map->minKeyCode,
                                                     map->maxKeyCode, 0, 0, first, count, symbols, 0, 0, 0, 0, 0, 0, 0,
                                                     0, 0, 0, 0, 0, 0, 0, 0, 0, entries.data())));
    if (error)
        throw MachineError(fmt::format("the X server refused a change of keys, with error {}", error->error_code));
}

xcb_keysym_t symbol_for(char32_t character) {
    const xcb_keysym_t symbol = xkb_utf32_to_keysym(character == U'\n' ? U'\r' : character);
    if (symbol == XKB_KEY_NoSymbol) throw UsageError(fmt::format("U+{:04X} cannot be typed", uint32_t{character}));
    return symbol;
}

xcb_keysym_t symbol_for(std::string_view name) {
    if (const std::u32string text = to_utf32(name); text.size() == 1) return symbol_for(text.front());
    static const std::map<std::string_view, xcb_keysym_t> named_otherwise = {
        {"enter", XKB_KEY_Return}, {"pageup", XKB_KEY_Prior},  {"pagedown", XKB_KEY_Next}, {"ctrl", XKB_KEY_Control_L},
        {"alt", XKB_KEY_Alt_L},    {"shift", XKB_KEY_Shift_L}, {"super", XKB_KEY_Super_L}};
    if (named_otherwise.contains(name)) return named_otherwise.at(name);
    const xcb_keysym_t symbol = xkb_keysym_from_name(std::string(name).c_str(), XKB_KEYSYM_CASE_INSENSITIVE);
    if (symbol == XKB_KEY_NoSymbol) throw UsageError(fmt::format("there is no key '{}'", name));
    return symbol;
}

}  // namespace stillclick::x11
