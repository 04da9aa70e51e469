#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stillclick {

struct DiffLine {
    char sign;              ///< a space, `-` or `+`
    std::string_view text;  ///< with its newline, if it has one
};

/// Each line of both texts. The changes are the fewest possible, unless there are thousands.
std::vector<DiffLine> diff_lines(std::string_view from, std::string_view to);

/// The changes as `patch` reads them, or nothing if there are none.
std::string unified_diff(const std::vector<DiffLine>& lines, std::string_view from_name, std::string_view to_name);

}  // namespace stillclick
