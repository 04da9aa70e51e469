#include "platform/win32/typist.hpp"

#include <array>
#include <map>
#include <utility>

#include "platform/common/typing.hpp"
#include "platform/win32/keys.hpp"

namespace stillclick::win32 {
namespace {

struct Written {
    std::u32string text;
    bool dead = false;
};

Written written_by(const Keystroke& stroke, bool with_alt_gr) {
    constexpr BYTE is_down = 0x80;
    constexpr UINT leave_dead_keys_pending = 4;  // or the app would not get its accent
    std::array<BYTE, 256> state{};
    state[VK_SHIFT] = stroke.held.shift ? is_down : 0;
    state[VK_CONTROL] = state[VK_MENU] = with_alt_gr ? is_down : 0;
    state[VK_CAPITAL] = stroke.caps_lock ? 1 : 0;
    std::array<wchar_t, 16> units{};
    const int count = ToUnicodeEx(stroke.key, stroke.scan, state.data(), units.data(), units.size(),
                                  leave_dead_keys_pending, stroke.layout);
    if (units[0] < L' ') return {};
    return {to_utf32(narrow({units.data(), count < 0 ? size_t{1} : count})), count < 0};
}

bool is_modifier(UINT key) {
    return (key >= VK_SHIFT && key <= VK_MENU) || (key >= VK_LSHIFT && key <= VK_RMENU) || key == VK_LWIN ||
           key == VK_RWIN;
}

KeyPressed key_for(char32_t character, const Modifiers& held) {
    return character_key(character, character <= 0xffff && IsCharAlphaW(character), held);
}

}  // namespace

std::string accented(char32_t accent, const std::u32string& next) {
    static const std::map<char32_t, char32_t> marks{
        {U'`', 0x300}, {U'´', 0x301}, {U'\'', 0x301}, {U'΄', 0x301}, {U'^', 0x302}, {U'~', 0x303},
        {U'¯', 0x304}, {U'˘', 0x306}, {U'˙', 0x307},  {U'¨', 0x308}, {U'"', 0x308}, {U'°', 0x30A},
        {U'˚', 0x30A}, {U'˝', 0x30B}, {U'ˇ', 0x30C},  {U'¸', 0x327}, {U'˛', 0x328}};
    if (next == U" ") return to_utf8({&accent, 1});
    std::string joined = marks.contains(accent) ? normalised(to_utf8(next + marks.at(accent))) : "";
    if (to_utf32(joined).size() == 1) return joined;
    // Windows has put the two together already if the accent was still pending when it was asked.
    return to_utf8(next.size() > 1 || next[0] > 0x7f ? next : accent + next);
}

std::optional<KeyPressed> Typist::unit(wchar_t next) {
    if (IS_HIGH_SURROGATE(next)) {
        first_half_ = next;
        return std::nullopt;
    }
    if (next == L'\r' || next == L'\n') return KeyPressed{{.key = "enter"}};
    if (next == L'\t') return KeyPressed{{.key = "tab"}};
    if (next < L' ') return std::nullopt;
    return KeyPressed{.text = narrow(std::exchange(first_half_, {}) + next)};
}

std::optional<KeyPressed> Typist::feed(Keystroke stroke) {
    if (stroke.key == VK_PACKET) return unit(stroke.scan);
    if (is_modifier(stroke.key)) return std::nullopt;
    if (std::string name = name_of_key(stroke.key); !name.empty() && stroke.key != VK_SPACE) {
        accent_.clear();
        return KeyPressed{{stroke.held, std::move(name)}};
    }
    // Windows reports AltGr as ctrl and alt.
    Written written = stroke.held.ctrl && stroke.held.alt ? written_by(stroke, true) : Written{};
    if (!written.text.empty()) {
        stroke.held.ctrl = stroke.held.alt = false;
    } else if (is_shortcut(stroke.held) && stroke.key >= '0' && stroke.key <= 'Z') {
        return KeyPressed{{stroke.held, lowered(std::string(1, stroke.key))}};
    } else {
        written = written_by(stroke, false);
    }
    if (written.text.empty()) return std::nullopt;
    if (is_shortcut(stroke.held)) return key_for(written.text.back(), stroke.held);
    if (!accent_.empty()) return KeyPressed{.text = accented(std::exchange(accent_, {})[0], written.text)};
    if (written.dead) {
        accent_ = written.text;
        return std::nullopt;
    }
    return written.text.size() == 1 ? key_for(written.text[0], stroke.held) : KeyPressed{.text = to_utf8(written.text)};
}

}  // namespace stillclick::win32
