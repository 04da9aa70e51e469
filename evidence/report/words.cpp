#include "evidence/report/words.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace stillclick {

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

std::string elapsed(Duration duration) {
    const double ms = milliseconds(duration);
    return ms >= 1000 ? fmt::format("{:.1f} s", ms / 1000) : fmt::format("{:.{}f} ms", ms, ms < 10 ? 1 : 0);
}

std::string counted(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace stillclick
