#include "schema/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace stillclick {
namespace {

enum class Syntax { plain, wildcards };

struct Token {
    enum class Kind { text, variable, wildcard };
    Kind kind;
    std::string text;
};

/// No two tokens of text follow each other.
using Tokens = std::vector<Token>;

void append(Tokens& tokens, Token token) {
    if (token.kind == Token::Kind::text && !tokens.empty() && tokens.back().kind == Token::Kind::text) {
        tokens.back().text += token.text;
    } else {
        tokens.push_back(std::move(token));
    }
}

void append(Tokens& tokens, std::string_view text) { append(tokens, Token{Token::Kind::text, std::string(text)}); }

bool starts_special(std::string_view text, Syntax syntax) {
    return text.starts_with("${") || (syntax == Syntax::wildcards && text.starts_with('*'));
}

Token take_special(std::string_view& source) {
    if (source.starts_with('*')) {
        source.remove_prefix(1);
        return {Token::Kind::wildcard, "*"};
    }
    const size_t end = source.find('}');
    if (end == std::string_view::npos) throw UsageError(R"("${" is not closed; write \${ for the text itself)");
    const std::string name(source.substr(2, end - 2));
    if (!is_variable_name(name)) {
        throw UsageError(fmt::format(
            R"("${{{}}}" is no variable: a name has letters, digits and _; write \${{ for the text itself)", name));
    }
    source.remove_prefix(end + 1);
    return {Token::Kind::variable, name};
}

Tokens tokenised(std::string_view source, Syntax syntax) {
    Tokens tokens;
    while (!source.empty()) {
        const size_t backslashes = std::min(source.find_first_not_of('\\'), source.size());
        source.remove_prefix(backslashes);
        const bool special = starts_special(source, syntax);
        append(tokens, std::string(special ? backslashes / 2 : backslashes, '\\'));
        if (special && backslashes % 2 == 0) {
            append(tokens, take_special(source));
        } else {
            const size_t length = std::min(source.find_first_of("\\$*", 1), source.size());
            append(tokens, source.substr(0, length));
            source.remove_prefix(length);
        }
    }
    return tokens;
}

std::string spelled(const Tokens& tokens, Syntax syntax) {
    std::string source;
    size_t backslashes = 0;
    for (const Token& token : tokens) {
        if (token.kind != Token::Kind::text) {
            source.append(std::exchange(backslashes, 0), '\\');
            source += token.kind == Token::Kind::variable ? "${" + token.text + "}" : token.text;
            continue;
        }
        for (std::string_view rest = token.text; !rest.empty(); rest.remove_prefix(1)) {
            if (starts_special(rest, syntax)) source.append(backslashes + 1, '\\');
            backslashes = rest.front() == '\\' ? backslashes + 1 : 0;
            source += rest.front();
        }
    }
    return source;
}

std::string generalised_source(std::string_view text, const Variables& parts, Syntax syntax) {
    Tokens tokens;
    while (!text.empty()) {
        // Of keys that begin the same text, the longest sorts last.
        const auto part = std::find_if(parts.rbegin(), parts.rend(), [&](const auto& entry) {
            return !entry.first.empty() && text.starts_with(entry.first);
        });
        if (part == parts.rend()) {
            append(tokens, text.substr(0, 1));
            text.remove_prefix(1);
        } else {
            for (Token& token : tokenised(part->second, syntax)) append(tokens, std::move(token));
            text.remove_prefix(part->first.size());
        }
    }
    return spelled(tokens, syntax);
}

std::vector<std::string> variables_in(const Tokens& tokens) {
    std::vector<std::string> names;
    for (const Token& token : tokens) {
        if (token.kind == Token::Kind::variable) names.push_back(token.text);
    }
    return names;
}

Tokens with_values(const Tokens& tokens, const Variables& values) {
    Tokens bound;
    for (const Token& token : tokens) {
        if (token.kind != Token::Kind::variable) {
            append(bound, token);
        } else if (const auto value = values.find(token.text); value != values.end()) {
            append(bound, value->second);
        } else {
            throw UsageError(fmt::format("the variable {} has no value", token.text));
        }
    }
    return bound;
}

std::vector<std::string> pieces_of(const Tokens& tokens) {
    std::vector<std::string> pieces{""};
    for (const Token& token : tokens) {
        if (token.kind == Token::Kind::wildcard) {
            pieces.emplace_back();
        } else {
            pieces.back() += token.kind == Token::Kind::text ? token.text : spelled({token}, Syntax::plain);
        }
    }
    for (size_t i = 0; i < pieces.size(); ++i) {
        // A mark stands in for each neighbouring wildcard, so that only the pattern's own two ends are trimmed.
        const std::string before = i > 0 ? "|" : "";
        const std::string after = i + 1 < pieces.size() ? "|" : "";
        const std::string marked = normalised(fmt::format("{}{}{}", before, pieces[i], after));
        pieces[i] = marked.substr(before.size(), marked.size() - before.size() - after.size());
    }
    return pieces;
}

}  // namespace

bool is_variable_name(std::string_view name) {
    const auto digit = [](char c) { return c >= '0' && c <= '9'; };
    const auto letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
    return !name.empty() && letter(name.front()) &&
           std::ranges::all_of(name, [&](char c) { return letter(c) || digit(c); });
}

void check_settable(std::string_view name) {
    if (!is_variable_name(name)) {
        throw UsageError(fmt::format("\"{}\" is no variable's name, which has letters, digits and _", name));
    }
    if (name == "HOME") throw UsageError("HOME cannot be set: it is the app's home folder");
    if (name == "account") throw UsageError("account cannot be set: it is the name that the script's header gives");
}

Template Template::parse(std::string_view source) {
    Template made;
    made.source_ = spelled(tokenised(source, Syntax::plain), Syntax::plain);
    return made;
}

Template Template::literal(std::string_view text) { return generalised(text, {}); }

Template Template::generalised(std::string_view text, const Variables& parts) {
    return parse(generalised_source(text, parts, Syntax::plain));
}

std::vector<std::string> Template::variables() const { return variables_in(tokenised(source_, Syntax::plain)); }

std::string Template::expand(const Variables& values) const {
    const Tokens tokens = with_values(tokenised(source_, Syntax::plain), values);
    return tokens.empty() ? "" : tokens.front().text;
}

Pattern Pattern::parse(std::string_view source) {
    Pattern made;
    made.source_ = source;
    made.pieces_ = pieces_of(tokenised(source, Syntax::wildcards));
    return made;
}

Pattern Pattern::literal(std::string_view text) { return generalised(text, {}); }

Pattern Pattern::generalised(std::string_view text, const Variables& parts) {
    return parse(generalised_source(text, parts, Syntax::wildcards));
}

std::vector<std::string> Pattern::variables() const { return variables_in(tokenised(source_, Syntax::wildcards)); }

Pattern Pattern::bound(const Variables& values) const {
    return parse(spelled(with_values(tokenised(source_, Syntax::wildcards), values), Syntax::wildcards));
}

bool Pattern::matches(std::string_view text) const {
    const std::string whole = normalised(text);
    if (exact()) return whole == pieces_.front();
    std::string_view rest = whole;
    if (!rest.starts_with(pieces_.front())) return false;
    rest.remove_prefix(pieces_.front().size());
    for (size_t i = 1; i + 1 < pieces_.size(); ++i) {
        const size_t found = rest.find(pieces_[i]);
        if (found == std::string_view::npos) return false;
        rest.remove_prefix(found + pieces_[i].size());
    }
    return rest.ends_with(pieces_.back());
}

}  // namespace stillclick
