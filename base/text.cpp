#include "base/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <sstream>

namespace stillclick {
namespace {

constexpr char32_t replacement = 0xFFFD;

const utf8proc_uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool is_space(char32_t character) {
    const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
    return (character >= '\t' && character <= '\r') || character == 0x85 || category == UTF8PROC_CATEGORY_ZS ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

std::string composed(const std::string& text) {
    utf8proc_uint8_t* made = nullptr;
    const auto length = utf8proc_map(bytes_of(text), std::ssize(text), &made,
                                     static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<void, decltype(&std::free)> owner(made, std::free);
    if (length < 0) throw std::bad_alloc();
    return {made, made + length};
}

}  // namespace

std::u32string to_utf32(std::string_view text) {
    std::u32string characters;
    while (!text.empty()) {
        utf8proc_int32_t character = 0;
        const auto length = utf8proc_iterate(bytes_of(text), std::ssize(text), &character);
        characters += length > 0 ? static_cast<char32_t>(character) : replacement;
        text.remove_prefix(length > 0 ? length : 1);
    }
    return characters;
}

std::string to_utf8(std::u32string_view text) {
    std::string bytes;
    for (const char32_t character : text) {
        const auto code = static_cast<utf8proc_int32_t>(character);
        std::array<utf8proc_uint8_t, 4> encoded{};
        const auto length = utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : replacement, encoded.data());
        bytes.append(encoded.begin(), encoded.begin() + length);
    }
    return bytes;
}

std::string normalised(std::string_view text) {
    std::u32string plain;
    for (const char32_t character : to_utf32(text)) {
        if (character == U'…') {
            plain += U"...";
        } else if (!is_space(character)) {
            plain += character;
        } else if (!plain.empty() && plain.back() != ' ') {
            plain += ' ';
        }
    }
    if (plain.ends_with(' ')) plain.pop_back();
    return composed(to_utf8(plain));
}

size_t edit_distance(std::string_view a, std::string_view b) {
    const std::u32string across = to_utf32(b);
    std::vector<size_t> row(across.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (const char32_t character : to_utf32(a)) {
        size_t diagonal = row[0]++;
        for (size_t i = 0; i < across.size(); ++i) {
            const size_t replaced = diagonal + (character == across[i] ? 0 : 1);
            diagonal = row[i + 1];
            row[i + 1] = std::min({replaced, row[i] + 1, diagonal + 1});
        }
    }
    return row.back();
}

std::optional<std::string> nearest_line(const std::string& text, const std::string& reading) {
    std::optional<std::string> nearest;
    size_t least = reading.size() / 4 + 1;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        line = normalised(line);
        if (const size_t apart = edit_distance(line, reading); apart < least && !line.empty()) {
            least = apart;
            nearest = line;
        }
    }
    return nearest;
}

std::string printable(std::string_view text) {
    std::u32string shown;
    for (const char32_t character : to_utf32(text)) {
        if (character == U'\n') {
            shown += U"\\n";
        } else if (character < 0x20 || (character >= 0x7f && character < 0xa0)) {
            shown += to_utf32(fmt::format("\\x{:02x}", static_cast<unsigned>(character)));
        } else {
            shown += character;
        }
    }
    return to_utf8(shown);
}

std::vector<std::string> printable_lines(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        const size_t length = std::min(text.find('\n'), text.size());
        const std::string_view line = text.substr(0, length);
        lines.push_back(printable(line.ends_with('\r') ? line.substr(0, length - 1) : line));
        // GitHub Actions obeys a line that begins so.
        const size_t start = lines.back().find_first_not_of(' ');
        if (start != std::string::npos && lines.back().compare(start, 2, "::") == 0) lines.back().insert(start, "\\");
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return lines;
}

bool is_letter(char32_t character) {
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

std::string lowered(std::string_view text) {
    std::u32string characters = to_utf32(text);
    for (char32_t& character : characters) character = utf8proc_tolower(static_cast<utf8proc_int32_t>(character));
    return to_utf8(characters);
}

std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& choices) {
    const std::string typed = lowered(word);
    std::string_view best;
    size_t least = 3;
    for (const std::string_view choice : choices) {
        const std::string meant = lowered(choice);
        if (typed.size() > meant.size() + least) continue;
        const size_t distance =
            std::ranges::is_permutation(typed, meant) ? size_t{typed != meant} : edit_distance(typed, meant);
        if (distance < least && distance * 2 < meant.size()) {
            best = choice;
            least = distance;
        }
    }
    return best.empty() ? "" : fmt::format("; did you mean \"{}\"?", best);
}

}  // namespace stillclick
