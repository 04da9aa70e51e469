#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <string>

#include "schema/text.hpp"

namespace stillclick::posix {

/// The last of what a program wrote. One process fills it, and another may read it.
template <size_t Size>
class Ring {
public:
    /// Takes some of what is waiting, and says how much.
    size_t fill_from(int descriptor) {
        const size_t at = written_ % Size;
        const size_t count = std::max<ssize_t>(read(descriptor, &bytes_[at], Size - at), 0);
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

}  // namespace stillclick::posix
