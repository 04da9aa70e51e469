#include "evidence/report/words.hpp"

#include <fmt/core.h>

namespace stillclick {

std::string elapsed(Duration duration) {
    const double ms = milliseconds(duration);
    return ms >= 1000 ? fmt::format("{:.1f} s", ms / 1000) : fmt::format("{:.{}f} ms", ms, ms < 10 ? 1 : 0);
}

std::string counted(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace stillclick
