#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"

/// How scripts are spelled. Other layers use schema/yaml.hpp and schema/amend.hpp.
namespace stillclick::yaml {

/// A YAML value in which every scalar is text, and which knows the bytes that it was read from.
struct Node {
    enum class Kind { empty, scalar, list, map };

    Kind kind = Kind::empty;
    std::string text;
    std::vector<Node> items;  ///< of a list, or the values of a map
    std::string key;          ///< under which it stands in its map
    bool flow = false;        ///< on one line, in brackets
    bool quoted = false;
    bool alias = false;
    bool anchored = false;  ///< it, or something in it, is repeated by an alias
    size_t key_begin = 0;
    size_t begin = 0;
    size_t end = 0;
    int line = 0;

    bool is(Kind other) const { return kind == other; }
    /// The value of a map's key, or null.
    const Node* find(std::string_view name) const;
    /// The first value at any depth that passes the test, or null.
    const Node* search(const std::function<bool(const Node&)>& test) const;
    /// Adds an entry to a map, unless the value is empty.
    void set(std::string_view name, Node value);
};

/// A number, or a word of the format.
Node word(std::string_view text);
/// Any text. It is marked for quotes where other readers of YAML would take it for something else.
Node scalar(std::string_view text);
Node flow_list(std::vector<Node> items);
Node flow_map(std::string_view key = {}, Node value = {});

/// What is wrong at one byte of a script.
struct Problem : UsageError {
    Problem(size_t offset, const std::string& message) : UsageError(message), at(offset) {}
    Problem(const Node& node, const std::string& message) : Problem(node.begin, message) {}
    size_t at;
};

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The text without a byte order mark, and with a line feed for each kind of line ending.
std::string unified(std::string_view text);

/// Takes unified() text. Throws Problem.
Node parse(const std::string& source);

/// Without a final line feed.
std::string emit(const Node& node);

/// `file:line:column: message`, then that line with a mark under the column.
UsageError located(const Problem& problem, std::string_view source, const std::string& file);

/// The offset at which the line with this offset begins.
size_t line_begin(std::string_view source, size_t offset);
/// The offset of the line feed that ends the line, or of the text's end.
size_t line_end(std::string_view source, size_t offset);

}  // namespace stillclick::yaml
