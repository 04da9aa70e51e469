#include "app/runner/grep.hpp"

#include <regex>

#include "base/errors.hpp"

namespace stillclick {

Grep grep_for(const std::string& expression) try {
    return [pattern = std::regex(expression, std::regex::icase)](const std::string& line) {
        // The matcher recurses for each character.
        constexpr size_t longest = 4096;
        return std::regex_search(line.substr(0, longest), pattern);
    };
} catch (const std::regex_error& error) {
    throw UsageError("\"" + expression + "\" is no regular expression: " + error.what());
}

}  // namespace stillclick
