#include "perception/guards/facts.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "schema/files.hpp"

namespace stillclick {
namespace {

/// The last line, in quotes. It is never cut, since a part of a secret would not be recognised.
std::string last_line(std::string_view text) {
    constexpr size_t longest = 300;
    text = text.substr(0, text.find_last_not_of("\r\n") + 1);
    text.remove_prefix(text.rfind('\n') + 1);
    return text.size() > longest ? "a long line" : fmt::format("\"{}\"", text);
}

std::optional<Pattern> bound_if_any(const std::optional<Pattern>& pattern, const Variables& variables) {
    return pattern ? std::optional(pattern->bound(variables)) : std::nullopt;
}

bool occurs_in(const std::string& text, const Pattern& pattern) {
    size_t at = 0;
    for (const std::string& piece : pattern.pieces()) {
        at = text.find(piece, at);
        if (at == std::string::npos) return false;
        at += piece.size();
    }
    return true;
}

Fact::Finding find_file(const std::filesystem::path& path, bool exists, const std::optional<Pattern>& contains) {
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (status.type() == std::filesystem::file_type::not_found) return {!exists, "no such file"};
    if (error) return {{}, error.message()};
    if (!contains) return {exists, "that it exists"};
    if (!is_regular_file(status)) return {false, "something that is not a file"};
    const std::string text = normalised(read_file(path).value_or(""));
    return {occurs_in(text, *contains), text.empty() ? "an empty file" : "the file without that text"};
}

/// As with `grep` and `test`, the status 1 means no, and a higher one that something broke.
Fact::Finding find_by_command(const External& external, const std::optional<Pattern>& prints) {
    const Completed completed = run_external(external);
    if (!completed.succeeded()) {
        return {completed.status == 1 ? std::optional(false) : std::nullopt,
                fmt::format("that it {}{}", completed.ending,
                            completed.errors.empty() ? "" : ": " + last_line(completed.errors))};
    }
    if (prints && completed.cut) return {{}, "more output than is kept"};
    return {!prints || prints->matches(completed.output), "it print " + last_line(completed.output)};
}

}  // namespace

Fact::Fact(const FileExists& check, const Variables& variables)
    : find_([path = check.path.expand(variables), exists = check.exists,
             contains = bound_if_any(check.contains, variables)](const External& outside) {
          return find_file(outside.folder / path, exists, contains);
      }) {}

Fact::Fact(const CommandSucceeds& check, const Variables& variables) {
    std::vector<std::string> words;
    words.reserve(check.command.size());
    for (const Template& word : check.command) words.push_back(word.expand(variables));
    find_ = [words, prints = bound_if_any(check.prints, variables)](External external) {
        external.command = words;
        return find_by_command(external, prints);
    };
}

Fact::Fact(const VariableIs& check, const Variables& variables) {
    const std::string value = Template::parse("${" + check.name + "}").expand(variables);
    const Finding finding{check.value.bound(variables).matches(value), last_line(value)};
    find_ = [finding](const External& /*outside*/) { return Finding(finding); };
}

}  // namespace stillclick
