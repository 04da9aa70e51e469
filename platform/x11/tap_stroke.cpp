#include "platform/x11/tap_stroke.hpp"

#include <xcb/xproto.h>

#include <cstdio>
#include <map>

namespace stillclick::x11 {
namespace {

std::string key_name(xkb_keysym_t symbol) {
    static const std::map<xkb_keysym_t, std::string_view> names{{XKB_KEY_Return, "enter"},
                                                                {XKB_KEY_Linefeed, "enter"},
                                                                {XKB_KEY_KP_Enter, "enter"},
                                                                {XKB_KEY_Tab, "tab"},
                                                                {XKB_KEY_ISO_Left_Tab, "tab"},
                                                                {XKB_KEY_Escape, "escape"},
                                                                {XKB_KEY_BackSpace, "backspace"},
                                                                {XKB_KEY_Delete, "delete"},
                                                                {XKB_KEY_KP_Delete, "delete"},
                                                                {XKB_KEY_Insert, "insert"},
                                                                {XKB_KEY_KP_Insert, "insert"},
                                                                {XKB_KEY_Home, "home"},
                                                                {XKB_KEY_KP_Home, "home"},
                                                                {XKB_KEY_End, "end"},
                                                                {XKB_KEY_KP_End, "end"},
                                                                {XKB_KEY_Prior, "pageup"},
                                                                {XKB_KEY_KP_Prior, "pageup"},
                                                                {XKB_KEY_Next, "pagedown"},
                                                                {XKB_KEY_KP_Next, "pagedown"},
                                                                {XKB_KEY_Left, "left"},
                                                                {XKB_KEY_KP_Left, "left"},
                                                                {XKB_KEY_Right, "right"},
                                                                {XKB_KEY_KP_Right, "right"},
                                                                {XKB_KEY_Up, "up"},
                                                                {XKB_KEY_KP_Up, "up"},
                                                                {XKB_KEY_Down, "down"},
                                                                {XKB_KEY_KP_Down, "down"},
                                                                {XKB_KEY_Menu, "menu"},
                                                                {XKB_KEY_Print, "print"},
                                                                {XKB_KEY_Sys_Req, "print"},
                                                                {XKB_KEY_Pause, "pause"},
                                                                {XKB_KEY_Break, "pause"}};
    if (symbol >= XKB_KEY_F1 && symbol <= XKB_KEY_F24) return "f" + std::to_string(symbol - XKB_KEY_F1 + 1);
    const auto found = names.find(symbol);
    return found == names.end() ? std::string() : std::string(found->second);
}

std::optional<KeyPressed> meaning_of(const Keystroke& stroke) {
    if (std::string name = key_name(stroke.symbol); !name.empty()) return KeyPressed{{stroke.held, std::move(name)}};
    const char32_t character = xkb_keysym_to_utf32(stroke.symbol);
    if (character < U' ') return std::nullopt;
    const bool letter = xkb_keysym_to_lower(stroke.symbol) != xkb_keysym_to_upper(stroke.symbol);
    return common::character_key(character, letter, stroke.held);
}

/// The person's own sequences if there are any, or else those of their language.
xkb_compose_table* load_sequences(xkb_context* context, const Environment& environment) {
    std::string locale = "C";
    for (const char* name : {"LANG", "LC_CTYPE", "LC_ALL"}) {
        if (std::string value = value_of(environment, name); !value.empty()) locale = std::move(value);
    }
    for (const std::string& path :
         {value_of(environment, "XCOMPOSEFILE"), value_of(environment, "HOME") + "/.XCompose"}) {
        const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
        if (!file) continue;
        auto* table = xkb_compose_table_new_from_file(context, file.get(), locale.c_str(), XKB_COMPOSE_FORMAT_TEXT_V1,
                                                      XKB_COMPOSE_COMPILE_NO_FLAGS);
        if (table) return table;
    }
    auto* table = xkb_compose_table_new_from_locale(context, locale.c_str(), XKB_COMPOSE_COMPILE_NO_FLAGS);
    return table ? table : xkb_compose_table_new_from_locale(context, "C", XKB_COMPOSE_COMPILE_NO_FLAGS);
}

}  // namespace

Modifiers modifiers_of(uint32_t state) {
    return {.ctrl = (state & XCB_MOD_MASK_CONTROL) != 0,
            .alt = (state & XCB_MOD_MASK_1) != 0,
            .shift = (state & XCB_MOD_MASK_SHIFT) != 0,
            .super = (state & XCB_MOD_MASK_4) != 0};
}

Composer::Composer(const Environment& environment) {
    xkb_context* context = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES);
    xkb_context_set_log_level(context, XKB_LOG_LEVEL_CRITICAL);
    xkb_compose_table* table = load_sequences(context, environment);
    if (table) state_.reset(xkb_compose_state_new(table, XKB_COMPOSE_STATE_NO_FLAGS));
    xkb_compose_table_unref(table);
    xkb_context_unref(context);
}

std::optional<KeyPressed> Composer::feed(const Keystroke& stroke) {
    if (!state_ || is_shortcut(stroke.held)) return meaning_of(stroke);
    if (xkb_compose_state_feed(state_.get(), stroke.symbol) == XKB_COMPOSE_FEED_IGNORED) return std::nullopt;
    const xkb_compose_status status = xkb_compose_state_get_status(state_.get());
    if (status == XKB_COMPOSE_NOTHING) return meaning_of(stroke);
    if (status != XKB_COMPOSE_COMPOSED) return std::nullopt;
    std::string text(xkb_compose_state_get_utf8(state_.get(), nullptr, 0), '\0');
    xkb_compose_state_get_utf8(state_.get(), text.data(), text.size() + 1);
    return text.empty() ? std::nullopt : std::optional(KeyPressed{.text = std::move(text)});
}

void Composer::reset() {
    if (state_) xkb_compose_state_reset(state_.get());
}

}  // namespace stillclick::x11
