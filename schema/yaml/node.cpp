#include "schema/yaml/node.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

#include "base/text.hpp"

namespace stillclick::yaml {
namespace {

/// As it can be shown on a terminal.
std::u32string printable(std::string_view text) {
    std::u32string characters = to_utf32(text);
    std::ranges::replace_if(characters, [](char32_t character) { return character < ' '; }, ' ');
    return characters;
}

size_t width_of(std::u32string_view text) {
    size_t width = 0;
    for (const char32_t character : text) width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(character));
    return width;
}

}  // namespace

const Node* Node::find(std::string_view name) const {
    const auto found = std::ranges::find(items, name, &Node::key);
    return is(Kind::map) && found != items.end() ? &*found : nullptr;
}

const Node* Node::search(const std::function<bool(const Node&)>& test) const {
    if (test(*this)) return this;
    for (const Node& item : items) {
        if (const Node* found = item.search(test)) return found;
    }
    return nullptr;
}

void Node::set(std::string_view name, Node value) {
    if (value.is(Kind::empty)) return;
    value.key = name;
    items.push_back(std::move(value));
}

Node word(std::string_view text) { return {.kind = Node::Kind::scalar, .text = std::string(text)}; }

Node flow_list(std::vector<Node> items) { return {.kind = Node::Kind::list, .items = std::move(items), .flow = true}; }

Node flow_map(std::string_view key, Node value) {
    Node map{.kind = Node::Kind::map, .flow = true};
    map.set(key, std::move(value));
    return map;
}

std::string unified(std::string_view text) {
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    std::string source;
    source.reserve(text.size());
    for (; !text.empty(); text.remove_prefix(text.starts_with("\r\n") ? 2 : 1)) {
        source += text.front() == '\r' ? '\n' : text.front();
    }
    return source;
}

size_t line_begin(std::string_view source, size_t offset) { return source.substr(0, offset).rfind('\n') + 1; }

size_t line_end(std::string_view source, size_t offset) { return std::min(source.find('\n', offset), source.size()); }

UsageError located(const Problem& problem, std::string_view source, const std::string& file) {
    constexpr size_t reach = 100;  // characters that are shown on each side of the mark
    const size_t at = std::min(problem.at, source.size() - (source.ends_with('\n') ? 1 : 0));
    const size_t begin = line_begin(source, at);
    const auto line = std::to_string(std::ranges::count(source.substr(0, at), '\n') + 1);
    std::u32string before = printable(source.substr(begin, at - begin));
    const size_t column = before.size() + 1;
    before.erase(0, before.size() - std::min(before.size(), reach));
    const std::u32string after = printable(source.substr(at, line_end(source, at) - at)).substr(0, reach);
    return UsageError{fmt::format("{}:{}:{}: {}\n  {} | {}\n  {:{}} | {:>{}}", file, line, column, problem.what(), line,
                                  to_utf8(before + after), "", line.size(), "^", width_of(before) + 1)};
}

}  // namespace stillclick::yaml
