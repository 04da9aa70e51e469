#include "schema/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace stillclick {
namespace {

constexpr std::array<std::pair<std::string_view, bool Modifiers::*>, 4> modifier_keys{
    {{"ctrl", &Modifiers::ctrl}, {"alt", &Modifiers::alt}, {"shift", &Modifiers::shift}, {"super", &Modifiers::super}}};

const std::vector<std::string_view>& key_names() {
    static const std::vector<std::string_view> names{
        "enter",    "tab",   "space", "escape", "backspace", "delete", "insert", "home",  "end",  "pageup",
        "pagedown", "left",  "right", "up",     "down",      "menu",   "print",  "pause", "ctrl", "alt",
        "shift",    "super", "f1",    "f2",     "f3",        "f4",     "f5",     "f6",    "f7",   "f8",
        "f9",       "f10",   "f11",   "f12",    "f13",       "f14",    "f15",    "f16",   "f17",  "f18",
        "f19",      "f20",   "f21",   "f22",    "f23",       "f24"};
    return names;
}

std::string usual_name(std::string_view spelling) {
    static const std::map<std::string, std::string> others{
        {"return", "enter"},   {"esc", "escape"},       {"del", "delete"},       {"ins", "insert"},
        {"pgup", "pageup"},    {"pgdn", "pagedown"},    {"prior", "pageup"},     {"next", "pagedown"},
        {"arrowleft", "left"}, {"arrowright", "right"}, {"arrowup", "up"},       {"arrowdown", "down"},
        {"control", "ctrl"},   {"option", "alt"},       {"meta", "super"},       {"cmd", "super"},
        {"command", "super"},  {"win", "super"},        {"contextmenu", "menu"}, {"printscreen", "print"},
        {"plus", "+"},         {"minus", "-"},          {"comma", ","},          {"period", "."},
        {" ", "space"},        {"\t", "tab"},           {"\n", "enter"}};
    std::string name = lowered(spelling);
    if (name.size() > 1) std::erase(name, ' ');
    if (name.size() > 1) std::erase(name, '_');
    const auto other = others.find(name);
    return other == others.end() ? name : other->second;
}

}  // namespace

std::string_view name_of(Button button) {
    constexpr std::array names{"left", "middle", "right"};
    return names.at(static_cast<size_t>(button));
}

Modifiers Modifiers::parse(std::string_view source) {
    Modifiers held;
    for (size_t start = 0; start <= source.size();) {
        const std::string_view word = source.substr(start, source.find('+', start) - start);
        const std::string name = usual_name(word);
        const auto* key = std::ranges::find_if(modifier_keys, [&](const auto& entry) { return entry.first == name; });
        if (key == modifier_keys.end()) {
            throw UsageError(fmt::format("\"{}\" is not ctrl, alt, shift or super", word));
        }
        held.*key->second = true;
        start += word.size() + 1;
    }
    return held;
}

std::vector<std::string> Modifiers::keys() const {
    std::vector<std::string> names;
    for (const auto& [name, held] : modifier_keys) {
        if (this->*held) names.emplace_back(name);
    }
    return names;
}

std::string Modifiers::spelled() const { return fmt::format("{}", fmt::join(keys(), "+")); }

Chord Chord::parse(std::string_view source) {
    // The last character belongs to the key, even if it is a plus sign.
    const size_t plus = source.size() < 2 ? std::string_view::npos : source.rfind('+', source.size() - 2);
    const std::string_view word = plus == std::string_view::npos ? source : source.substr(plus + 1);
    Chord chord{.key = usual_name(word)};
    if (plus != std::string_view::npos) chord.modifiers = Modifiers::parse(source.substr(0, plus));
    if (to_utf32(chord.key).size() != 1 && std::ranges::count(key_names(), chord.key) == 0) {
        const std::string hint = did_you_mean(chord.key, key_names());
        throw UsageError(
            fmt::format("there is no key \"{}\"{}", word,
                        hint.empty() ? "; write a key as in enter, f5 or ctrl+s, and text with type" : hint));
    }
    return chord;
}

std::string Chord::spelled() const { return modifiers.any() ? modifiers.spelled() + "+" + key : key; }

}  // namespace stillclick
