#include "schema/yaml/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "schema/yaml/node.hpp"

namespace stillclick::yaml {
namespace {

constexpr std::string_view blanks = " \t\n";

bool is_blank(char c) { return blanks.find(c) != std::string_view::npos; }

size_t quoted_end(std::string_view source, size_t begin) {
    const char quote = source[begin];
    const std::string_view escape = quote == '"' ? "\\" : "''";
    for (size_t at = begin + 1; at < source.size(); ++at) {
        if (source.substr(at).starts_with(escape)) {
            ++at;
        } else if (source[at] == quote) {
            return at + 1;
        }
    }
    // yaml-cpp takes the rest of the file for the text, and every later step would be lost.
    throw Problem(begin, "this quote is not closed");
}

/// Without quotes there are no escapes, so text and source differ only in white space.
size_t unquoted_end(std::string_view source, size_t at, std::string_view text) {
    for (const char c : text) {
        if (!is_blank(c)) at = std::min(source.find_first_not_of(blanks, at), source.size() - 1) + 1;
    }
    return at;
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace

size_t skip_blanks(std::string_view source, size_t at) {
    while (at < source.size() && (is_blank(source[at]) || source[at] == '#')) {
        at = source[at] == '#' ? line_end(source, at) : at + 1;
    }
    return at;
}

size_t name_end(std::string_view source, size_t at) {
    return std::min(source.find_first_of(" \t\n,[]{}", at), source.size());
}

size_t scalar_end(std::string_view source, size_t at, std::string_view text) {
    if (at >= source.size()) return source.size();
    if (source[at] == '"' || source[at] == '\'') return quoted_end(source, at);
    if (source[at] == '|' || source[at] == '>') return unquoted_end(source, line_end(source, at), text);
    const size_t end = unquoted_end(source, at, text);
    const std::string_view rest = source.substr(end);
    if (rest.starts_with(" #") && rest.size() > 2 && std::isdigit(static_cast<unsigned char>(rest[2])) != 0) {
        throw Problem(end + 1, "\" #\" starts a comment; put the text in quotes, or a space after the # of a comment");
    }
    return end;
}

size_t bracket_end(std::string_view source, size_t at) {
    at = skip_blanks(source, at);
    while (at < source.size() && (source[at] == ',' || source[at] == ':')) at = skip_blanks(source, at + 1);
    return std::min(at + 1, source.size());
}

std::string_view null_spelling(std::string_view source, size_t at, bool is_key) {
    const std::string_view rest = source.substr(std::min(at, source.size()));
    for (const std::string_view spelling : {"~", "null", "Null", "NULL"}) {
        if (!rest.starts_with(spelling)) continue;
        // A value that was left out is reported at the next key, which might begin in the same way.
        const size_t next = rest.find_first_not_of(" \t", spelling.size());
        if (is_key || next == std::string_view::npos || has("\n,]}#", rest.substr(next, 1))) return spelling;
    }
    return {};
}

void check_characters(std::string_view source) {
    const std::string valid = to_utf8(to_utf32(source));
    if (valid != source) {
        throw Problem(std::ranges::mismatch(source, valid).in1 - source.begin(),
                      "this is not UTF-8; save the script with that encoding");
    }
    const auto* control = std::ranges::find_if(source, [](unsigned char c) { return c < ' ' && !is_blank(c); });
    if (control != source.end()) {
        throw Problem(
            control - source.begin(),
            fmt::format(R"(a control character stands here; if it is meant, write "\x{:02x}" in double quotes)",
                        static_cast<int>(*control)));
    }
}

std::string explained(std::string_view source, size_t at, const std::string& message) {
    at = std::min(at, source.size());
    const size_t begin = line_begin(source, at);
    const std::string_view line = source.substr(begin, line_end(source, at) - begin);
    const std::string_view before = line.substr(0, at - begin);
    if (has(message, "alias") || has(message, "anchor is not defined")) {
        return "a * at the start of a value makes it a YAML alias; put the text in quotes, as in \"* saved\"";
    }
    if (has(message, "escape") || has(message, "hex number")) {
        return "in double quotes a backslash starts an escape; double it, or use single quotes";
    }
    if (has(line.substr(0, line.find_first_not_of(" \t-")), "\t")) return "YAML is indented with spaces, not tabs";
    if (line.starts_with("```")) return "this is a Markdown fence, which is no part of a script";
    if (has(source.substr(0, at), ":\u00a0"))
        return "a colon here or above is followed by a no-break space, not a space";
    if (has(message, "illegal map value")) {
        return has(before, ": ") ? "text that holds \": \" or ends in a colon needs quotes"
                                 : "this key is out of line; the keys of a step begin in the same column";
    }
    if (has(message, "flow")) {
        return "a bracket is missing or out of place; within { } and [ ], text that holds ${NAME}, a bracket, a comma "
               "or ? needs quotes";
    }
    if (has(message, "not found")) return "this is out of place; look at its indentation, and at the quotes before it";
    return fmt::format("this is not valid YAML ({}); text that starts with a sign needs quotes", message);
}

}  // namespace stillclick::yaml
