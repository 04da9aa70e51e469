#include "perception/vision/lookalikes.hpp"

#include <array>
#include <string_view>

#include "perception/vision/spelling.hpp"

namespace stillclick {
namespace {

using namespace std::literals;

/// Alike in one font and size.
constexpr std::array alike{U"Il1|i!"sv, U"O0o"sv, U".,"sv, U":;"sv,  U"iíì"sv, U"'`’"sv, U"её"sv,
                           U"ий"sv,     U"шщ"sv,  U"ьъ"sv, U"З3Э"sv, U"лп"sv,  U"αά"sv,  U"εέ"sv,
                           U"ηή"sv,     U"ιί"sv,  U"οό"sv, U"υύ"sv,  U"ωώ"sv};

/// Chinese and Japanese characters that differ by a dot or by the length of a stroke.
constexpr std::array alike_han{U"士土"sv,     U"未末"sv,   U"己已巳"sv,   U"日曰目"sv, U"天夭夫"sv, U"千干于"sv,
                               U"王玉主壬"sv, U"人入八"sv, U"大太犬"sv,   U"戊戌戍"sv, U"鸟乌"sv,   U"免兔"sv,
                               U"令今"sv,     U"候侯"sv,   U"折拆"sv,     U"准淮"sv,   U"账帐"sv,   U"间问"sv,
                               U"待侍"sv,     U"刀刃力"sv, U"由甲申田"sv, U"白自"sv,   U"买卖"sv,   U"货贷"sv,
                               U"索素"sv,     U"徽微"sv,   U"荼茶"sv,     U"汩汨"sv,   U"治冶"sv,   U"ばぱ"sv,
                               U"びぴ"sv,     U"ぶぷ"sv,   U"べぺ"sv,     U"ぼぽ"sv,   U"バパ"sv,   U"ビピ"sv,
                               U"ブプ"sv,     U"ベペ"sv,   U"ボポ"sv,     U"シツ"sv,   U"ソン"sv,   U"ー一"sv};

/// Alike once there is no neighbour to tell the size or the baseline.
constexpr std::array alike_alone{U"cC"sv, U"sS"sv, U"vV"sv, U"wW"sv,    U"xX×"sv,
                                 U"zZ"sv, U"pP"sv, U"uU"sv, U"-_−–—"sv, U",'"sv};

/// Two letters that pass for one.
constexpr std::array run_together{std::pair(U"rn"sv, U'm'), std::pair(U"cl"sv, U'd'), std::pair(U"vv"sv, U'w')};

bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
bool is_lower(char32_t c) { return c >= 'a' && c <= 'z'; }

/// Full-width punctuation after a Chinese character, and a space only beside Latin text, if at all.
std::u32string as_chinese(const std::u32string& text, bool spaced) {
    constexpr auto narrow = U",:;?!()"sv;
    std::u32string result;
    for (size_t i = 0; i < text.size(); ++i) {
        const char32_t before = result.empty() ? 0 : result.back();
        const char32_t after = text[i + 1];
        const bool punctuated =
            before > 0xFF00 || before == U'。' || narrow.find(after) != narrow.npos || after == U'。' || after > 0xFF00;
        if (text[i] == ' ' &&
            (punctuated || (is_han(before) && is_han(after)) || (!spaced && (is_han(before) || is_han(after)))))
            continue;
        const bool wide = narrow.find(text[i]) != narrow.npos && (is_han(before) || is_han(after));
        result += wide ? text[i] + (U'，' - U',') : text[i];
    }
    return result;
}

}  // namespace

std::vector<std::u32string> lookalikes(const std::u32string& text) {
    std::vector<std::u32string> found;
    const auto add = [&](size_t at, std::u32string_view group) {
        if (group.find(text[at]) == std::u32string_view::npos) return;
        for (const char32_t other : group) {
            if (other != text[at]) found.emplace_back(text)[at] = other;
        }
    };
    for (size_t at = 0; at < text.size(); ++at) {
        for (const auto group : alike) add(at, group);
        for (const auto group : alike_han) add(at, group);
    }
    for (const auto& [pair, one] : run_together) {
        for (size_t at = 0; at < text.size(); ++at) {
            if (text.compare(at, 2, pair) == 0) found.push_back(text.substr(0, at) + one + text.substr(at + 2));
            if (text[at] == one) found.push_back(text.substr(0, at).append(pair) + text.substr(at + 1));
        }
    }
    for (const auto group : alike_alone) {
        if (text.size() == 1) add(0, group);
    }
    return found;
}

std::vector<std::u32string> with_accents(const std::u32string& text, bool only_changed) {
    constexpr std::array families{U"aäáàâãåą"sv, U"eéèêëęě"sv, U"iíìîïü"sv, U"oöóòôõøő"sv, U"uüúùûůű"sv, U"cçčć"sv,
                                  U"nñńň"sv,     U"sšśş"sv,    U"zžżź"sv,   U"lł"sv,       U"yý"sv,      U"rř"sv,
                                  U"gğ"sv,       U"Bß"sv,      U"AÄÁÀÅ"sv,  U"EÉÈ"sv,      U"OÖÓØö"sv,   U"UÜÚü"sv,
                                  U"CÇČ"sv,      U"SŠŚ"sv,     U"ZŽŻ"sv};
    std::vector<std::u32string> found;
    for (size_t at = 0; at < text.size(); ++at) {
        for (const std::u32string_view family : families) {
            const size_t member = family.find(text[at]);
            if (member == std::u32string_view::npos || (only_changed && member == 0)) continue;
            for (const char32_t other : family.substr(1)) {
                if (other != text[at]) found.emplace_back(text)[at] = other;
            }
        }
    }
    return found;
}

bool is_unmistakable(const std::u32string& text) {
    if (text.size() < 2 || std::ranges::any_of(text, [](char32_t c) { return c > 0x7E && !is_han(c) && c < 0x3000; }))
        return false;
    for (size_t i = 0; i < text.size(); ++i) {
        const char32_t before = i > 0 ? text[i - 1] : U' ';
        const char32_t after = text[i + 1];
        const bool by_digit = is_digit(before) || is_digit(after);
        const bool by_letter = is_lower(before) || is_lower(after);
        if (text[i] == '|' || (U"01"sv.find(text[i]) != text.npos && by_letter)) return false;
        if (U"IlOo"sv.find(text[i]) != text.npos && by_digit) return false;
        if ((text[i] == 'I' && is_lower(before)) ||
            (text[i] == 'l' && before == ' ' && U"aeiouy"sv.find(after) == text.npos))
            return false;
    }
    return true;
}

std::vector<std::u32string> spellings(const std::u32string& text) {
    std::u32string other;
    for (size_t at = 0; at < text.size(); ++at) {
        const bool dots = text.compare(at, 3, U"...") == 0;
        other += dots ? U'…' : text[at];
        at += dots ? 2 : 0;
    }
    return other == text ? std::vector{text} : std::vector{other, text};
}

std::vector<std::u32string> meanings(const std::u32string& reading) {
    if (std::ranges::any_of(reading, is_kana)) {
        std::u32string closed_up = reading;
        std::erase(closed_up, ' ');
        return {closed_up, reading};
    }
    if (std::ranges::any_of(reading, is_han)) return {as_chinese(reading, true), as_chinese(reading, false), reading};
    // A lone glyph is often read twice, in both cases.
    if (reading.size() == 2) return {reading, reading.substr(0, 1), reading.substr(1)};
    return reading.empty() ? std::vector<std::u32string>() : std::vector{reading};
}

bool same_but_for_spacing(const std::u32string& reading, const std::u32string& text) {
    return std::ranges::any_of(text, is_han) ? as_chinese(reading, false) == as_chinese(text, false) : reading == text;
}

}  // namespace stillclick
