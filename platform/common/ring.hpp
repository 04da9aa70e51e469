#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <string>

#include "base/text.hpp"

namespace stillclick::common {

/// The last of what a program wrote. One process fills it, and another may read it.
template <size_t Size>
class Ring {
public:
    /// Takes what `read(buffer, size)` gives, and says how much.
    size_t fill(const auto& read) {
        const size_t at = written_ % Size;
        const size_t count = read(&bytes_[at], Size - at);
        written_ += count;
        return count;
    }

    /// As UTF-8.
    std::string text() const {
        const size_t end = written_;
        std::string text;
        for (size_t at = end - std::min(end, Size); at < end; ++at) text += bytes_[at % Size];
        return to_utf8(to_utf32(text));
    }

    bool overflowed() const { return written_ > Size; }

private:
    std::atomic<size_t> written_ = 0;
    std::array<char, Size> bytes_;  ///< left as it is, so that a page costs nothing until it is needed
};

/// What is kept of a program's output.
struct Transcript {
    Ring<16384> output;
    Ring<size_t{1} << 20> answer;  ///< its standard output, where that is kept apart
};

}  // namespace stillclick::common
