#include "platform/win32/keys.hpp"

#include <map>

namespace stillclick::win32 {
namespace {

const std::map<std::string, UINT, std::less<>>& named_keys() {
    static const auto keys = [] {
        std::map<std::string, UINT, std::less<>> all{
            {"enter", VK_RETURN},   {"tab", VK_TAB},       {"space", VK_SPACE},   {"escape", VK_ESCAPE},
            {"backspace", VK_BACK}, {"delete", VK_DELETE}, {"insert", VK_INSERT}, {"home", VK_HOME},
            {"end", VK_END},        {"pageup", VK_PRIOR},  {"pagedown", VK_NEXT}, {"left", VK_LEFT},
            {"right", VK_RIGHT},    {"up", VK_UP},         {"down", VK_DOWN},     {"menu", VK_APPS},
            {"print", VK_SNAPSHOT}, {"pause", VK_PAUSE},   {"ctrl", VK_CONTROL},  {"alt", VK_MENU},
            {"shift", VK_SHIFT},    {"super", VK_LWIN}};
        for (UINT key = VK_F1; key <= VK_F24; ++key) all["f" + std::to_string(key - VK_F1 + 1)] = key;
        return all;
    }();
    return keys;
}

/// Without the flag these are their twins on the number pad, with which shift does not select.
bool is_extended(UINT key) {
    return (key >= VK_PRIOR && key <= VK_DOWN) || key == VK_INSERT || key == VK_DELETE || key == VK_APPS ||
           key == VK_LWIN || key == VK_SNAPSHOT;
}

}  // namespace

std::optional<UINT> key_named(std::string_view name) {
    const auto found = named_keys().find(name);
    return found == named_keys().end() ? std::nullopt : std::optional(found->second);
}

std::string name_of_key(UINT key) {
    const auto found = std::ranges::find_if(named_keys(), [&](const auto& entry) { return entry.second == key; });
    return found == named_keys().end() ? "" : found->first;
}

HKL foreground_layout() { return GetKeyboardLayout(GetWindowThreadProcessId(GetForegroundWindow(), nullptr)); }

KEYBDINPUT stroke_of(UINT key) {
    return {.wVk = static_cast<WORD>(key),
            .wScan = static_cast<WORD>(MapVirtualKeyExW(key, MAPVK_VK_TO_VSC, foreground_layout()) & 0xff),
            .dwFlags = is_extended(key) ? DWORD{KEYEVENTF_EXTENDEDKEY} : 0};
}

}  // namespace stillclick::win32
