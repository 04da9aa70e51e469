#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace stillclick {

using Variables = std::map<std::string, std::string, std::less<>>;

/// ASCII letters, digits and `_`, and no digit first.
bool is_variable_name(std::string_view name);

/// Throws UsageError unless a person may give this variable a value: `HOME` and `account` have their own.
void check_settable(std::string_view name);

/// Text from a script that is used as it stands, such as text to type. `${NAME}` is a variable and `\${` its escape.
/// Backslashes are doubled only where they stand directly before something that they could escape.
class Template {
public:
    Template() = default;
    /// Throws UsageError for a `${` that is not closed or holds no name.
    static Template parse(std::string_view source);
    static Template literal(std::string_view text);
    /// As Pattern::generalised(), with template sources for values.
    static Template generalised(std::string_view text, const Variables& parts);

    const std::string& source() const { return source_; }
    std::vector<std::string> variables() const;
    /// Throws UsageError for a variable without a value.
    std::string expand(const Variables& values) const;
    bool operator==(const Template&) const = default;

private:
    std::string source_;
};

/// Text from a script that is looked for. It matches whole and normalised. Beside variables it knows `*`, for any
/// text, and the escape `\*`.
class Pattern {
public:
    Pattern() = default;
    static Pattern parse(std::string_view source);
    static Pattern literal(std::string_view text);
    /// The text, with each occurrence of a key of `parts` replaced by the pattern source that is its value
    /// (`*`, `${HOME}`). Longer keys win.
    static Pattern generalised(std::string_view text, const Variables& parts);

    const std::string& source() const { return source_; }
    std::vector<std::string> variables() const;
    /// The pattern with values, as literal text, in place of its variables. Throws UsageError for one without a value.
    Pattern bound(const Variables& values) const;

    /// The normalised literal runs between the wildcards of a bound pattern: one more than there are wildcards.
    /// A space beside a wildcard is kept, so that `Invoice 1 *` does not match "Invoice 13".
    const std::vector<std::string>& pieces() const { return pieces_; }
    bool exact() const { return pieces_.size() == 1; }
    bool matches(std::string_view text) const;
    bool operator==(const Pattern&) const = default;

private:
    std::string source_;
    std::vector<std::string> pieces_{""};
};

}  // namespace stillclick
