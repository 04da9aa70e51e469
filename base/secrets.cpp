#include "base/secrets.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <unordered_map>
#include <utility>
#include "base/text.hpp"

namespace stillclick {
namespace {

/// A shorter part of a secret may stand in any text.
constexpr size_t shortest_part = 6;
/// So may ordinary words of up to this length.
constexpr size_t longest_ordinary_part = 11;

/// Characters, each with the bytes of a text that it was decoded from.
struct Decoded {
    std::u32string characters;
    std::vector<std::pair<size_t, size_t>> sources;
};

/// A character, and how many bytes spell it.
using Escape = std::optional<std::pair<char32_t, size_t>>;

size_t utf8_length(unsigned char first) { return first < 0xC0 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4; }

std::optional<uint32_t> number_in(std::string_view digits, int base) {
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
    return error == std::errc() && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

std::optional<uint32_t> hex_after(std::string_view text, std::string_view prefix, size_t digits) {
    if (!text.starts_with(prefix) || text.size() < prefix.size() + digits) return {};
    return number_in(text.substr(prefix.size(), digits), 16);
}

Escape escaped_bytes(std::string_view text, std::string_view prefix) {
    const size_t each = prefix.size() + 2;
    std::string bytes;
    while (bytes.empty() || bytes.size() < utf8_length(bytes[0])) {
        const auto byte = hex_after(text.substr(bytes.size() * each), prefix, 2);
        if (!byte) return {};
        bytes += static_cast<char>(*byte);
    }
    return {{to_utf32(bytes).front(), bytes.size() * each}};
}

Escape no_escape(std::string_view /*text*/) { return {}; }

Escape url_escape(std::string_view text) {
    return text.starts_with('+') ? Escape({U' ', 1}) : escaped_bytes(text, "%");
}

Escape backslash_escape(std::string_view text) {
    if (text.size() < 2 || text[0] != '\\') return {};
    if (const auto unit = hex_after(text, "\\u", 4)) {
        const auto low = *unit >> 10 == 0x36 ? hex_after(text.substr(6), "\\u", 4) : std::nullopt;
        return low ? Escape({0x10000 + ((*unit & 0x3FF) << 10) + (*low & 0x3FF), 12}) : Escape({*unit, 6});
    }
    if (const auto bytes = escaped_bytes(text, "\\x")) return bytes;
    const size_t control = std::string_view("nrtbf").find(text[1]);
    if (control != std::string_view::npos) return {{U"\n\r\t\b\f"[control], 2}};
    return static_cast<unsigned char>(text[1]) < 0x80 ? Escape({text[1], 2}) : std::nullopt;
}

Escape html_escape(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, char32_t>, 5> names{
        {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}}};
    if (!text.starts_with('&')) return {};
    for (const auto& [name, character] : names) {
        if (text.starts_with(name)) return {{character, name.size()}};
    }
    const size_t end = text.substr(0, 10).find(';');
    if (!text.starts_with("&#") || end == std::string_view::npos) return {};
    const size_t start = text[2] == 'x' ? 3 : 2;
    const auto number = number_in(text.substr(start, end - start), start == 3 ? 16 : 10);
    return number ? Escape({*number, end + 1}) : std::nullopt;
}

Decoded decoded(std::string_view text, Escape (*escape)(std::string_view)) {
    Decoded result;
    for (size_t at = 0; at < text.size();) {
        Escape next = escape(text.substr(at));
        if (!next) {
            const std::string_view bytes = text.substr(at, utf8_length(text[at]));
            const std::u32string characters = to_utf32(bytes);
            next = {characters.front(), characters.size() == 1 ? bytes.size() : 1};
        }
        result.characters += next->first;
        result.sources.emplace_back(at, at + next->second);
        at += next->second;
    }
    return result;
}

/// With one character for those that OCR confuses, and without spaces, which it drops and makes up.
Decoded folded(const Decoded& text) {
    constexpr std::u32string_view confused = U"01i|!58";
    const std::u32string lower = to_utf32(lowered(to_utf8(text.characters)));
    Decoded result;
    for (size_t at = 0; at < lower.size(); ++at) {
        if (lower[at] <= U' ') continue;
        const size_t known = confused.find(lower[at]);
        result.characters += known == std::u32string_view::npos ? lower[at] : U"ollllsb"[known];
        result.sources.push_back(text.sources[at]);
    }
    return result;
}

/// Whether a part of a secret gives something of it away, unlike the `admin` of `admin-123`.
bool is_telling(std::string_view part) {
    std::u32string core = to_utf32(part);
    const auto is_sign = [](char32_t one) { return !is_letter(one) && (one < U'0' || one > U'9'); };
    while (!core.empty() && is_sign(core.back())) core.pop_back();
    core.erase(core.begin(), std::ranges::find_if_not(core, is_sign));
    if (core.size() < shortest_part) return false;
    const auto is_odd = [](char32_t one, char32_t next) {
        return (!is_letter(next) && next != U' ') || (one >= U'a' && next >= U'A' && next <= U'Z');
    };
    return core.size() > longest_ordinary_part || !is_letter(core.front()) ||
           std::ranges::adjacent_find(core, is_odd) != core.end();
}

/// The characters of base64 that depend on the secret alone, for each of the three places in a group where it may
/// begin.
std::vector<std::string> in_base64(const std::string& secret) {
    std::vector<std::string> forms;
    for (size_t offset = 0; offset < 3 && secret.size() >= shortest_part; ++offset) {
        std::vector<unsigned char> bytes(offset);
        bytes.insert(bytes.end(), secret.begin(), secret.end());
        std::vector<unsigned char> encoded(4 * (bytes.size() + 2) / 3 + 1);
        EVP_EncodeBlock(encoded.data(), bytes.data(), static_cast<int>(bytes.size()));
        forms.emplace_back(&encoded[(8 * offset + 5) / 6], &encoded[8 * bytes.size() / 6]);
    }
    return forms;
}

/// A text, and which of its bytes are to be masked.
class Masking {
public:
    explicit Masking(std::string_view text) : text_(text), hidden_(text.size()) {}

    void hide_exact(const std::vector<std::string>& secrets) {
        hide_in(decoded(text_, no_escape), secrets);
        if (text_.find_first_of("%+") != std::string_view::npos) hide_in(decoded(text_, url_escape), secrets);
        if (text_.find('\\') != std::string_view::npos) hide_in(decoded(text_, backslash_escape), secrets);
        if (text_.find('&') != std::string_view::npos) hide_in(decoded(text_, html_escape), secrets);
        for (const std::string& secret : secrets) {
            for (const std::string& form : in_base64(secret)) {
                for (size_t at = text_.find(form); at != std::string_view::npos; at = text_.find(form, at + 1))
                    std::fill_n(hidden_.begin() + static_cast<ptrdiff_t>(at), form.size(), true);
            }
        }
    }

    void hide_misread(const std::vector<std::string>& secrets) {
        const Decoded text = folded(decoded(text_, no_escape));
        for (const std::string& secret : secrets) {
            const Decoded wanted = folded(decoded(secret, no_escape));
            if (wanted.characters.size() >= 4) hide_near(text, wanted.characters);
            hide_parts(text, wanted, secret);
        }
    }

    std::string result() const {
        std::string shown;
        for (size_t at = 0; at < text_.size(); ++at) {
            if (!hidden_[at]) {
                shown += text_[at];
            } else if (at == 0 || !hidden_[at - 1]) {
                shown += secret_mask;
            }
        }
        return shown;
    }

private:
    void hide(const Decoded& text, size_t first, size_t count) {
        for (size_t at = text.sources[first].first; at < text.sources[first + count - 1].second; ++at)
            hidden_[at] = true;
    }

    void hide_in(const Decoded& text, const std::vector<std::string>& secrets) {
        for (const std::string& secret : secrets) {
            std::string with_spaces = secret;  // as url_escape() reads a plus that was left as it is
            std::ranges::replace(with_spaces, '+', ' ');
            for (const std::string& form : {secret, normalised(secret), normalised(with_spaces)}) {
                const std::u32string whole = to_utf32(form);
                for (size_t at = text.characters.find(whole); !whole.empty() && at != std::u32string::npos;
                     at = text.characters.find(whole, at + 1)) {
                    hide(text, at, whole.size());
                }
            }
            hide_parts(text, decoded(secret, no_escape), secret);
        }
    }

    void hide_parts(const Decoded& text, const Decoded& secret, std::string_view spelling) {
        const std::u32string_view seen = text.characters;
        const std::u32string_view wanted = secret.characters;
        std::unordered_multimap<std::u32string_view, size_t> starts;
        for (size_t at = 0; at + shortest_part <= wanted.size(); ++at)
            starts.emplace(wanted.substr(at, shortest_part), at);
        for (size_t at = 0; !starts.empty() && at + shortest_part <= seen.size(); ++at) {
            for (auto [each, end] = starts.equal_range(seen.substr(at, shortest_part)); each != end; ++each) {
                const size_t start = each->second;
                if (at > 0 && start > 0 && seen[at - 1] == wanted[start - 1]) continue;
                const std::u32string_view rest = wanted.substr(start);
                const size_t count = std::ranges::mismatch(rest, seen.substr(at)).in1 - rest.begin();
                const size_t from = secret.sources[start].first;
                if (is_telling(spelling.substr(from, secret.sources[start + count - 1].second - from)))
                    hide(text, at, count);
            }
        }
    }

    /// Sellers' algorithm: the least edit distance from the secret of a stretch that ends at each character.
    void hide_near(const Decoded& text, const std::u32string& secret) {
        struct Stretch {
            size_t distance;
            size_t first;
        };
        const size_t allowed = secret.size() < shortest_part ? 0 : secret.size() / 4;
        std::vector<Stretch> column(secret.size() + 1);
        for (size_t row = 0; row < column.size(); ++row) column[row] = {row, 0};
        for (size_t at = 0; at < text.characters.size(); ++at) {
            const size_t before = column.back().distance;
            Stretch diagonal = std::exchange(column[0], {0, at + 1});
            for (size_t row = 1; row < column.size(); ++row) {
                Stretch best{diagonal.distance + (secret[row - 1] == text.characters[at] ? 0 : 1), diagonal.first};
                for (const Stretch& other : {column[row], column[row - 1]}) {
                    if (other.distance + 1 < best.distance) best = {other.distance + 1, other.first};
                }
                diagonal = std::exchange(column[row], best);
            }
            const auto [distance, first] = column.back();
            if (distance <= allowed && distance <= before) hide(text, first, at + 1 - first);
        }
    }

    std::string_view text_;
    std::vector<bool> hidden_;
};

}  // namespace

std::string without_secrets(std::string_view text, const std::vector<std::string>& secrets) {
    if (secrets.empty()) return std::string(text);
    Masking masking(text);
    masking.hide_exact(secrets);
    return masking.result();
}

std::string without_misread_secrets(std::string_view text, const std::vector<std::string>& secrets) {
    if (secrets.empty()) return std::string(text);
    Masking masking(text);
    masking.hide_exact(secrets);
    masking.hide_misread(secrets);
    return masking.result();
}

}  // namespace stillclick
