#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>

#include "schema/yaml/node.hpp"

namespace stillclick::yaml {
namespace {

bool made_of(std::string_view text, std::string_view characters) {
    return text.find_first_not_of(characters) == std::string_view::npos;
}

/// Whether a reader that guesses types would lose the text: 007, 1.10, 12:30, No, =.
bool mistakable(const std::string& text) {
    if (std::ranges::all_of(text, [](unsigned char c) { return std::ispunct(c) != 0; })) return true;
    if (made_of(text, "0123456789")) return text.size() > 1 && text.front() == '0';
    bool truth = false;
    return made_of(text, "0123456789+-_.:eE") ? text.find_first_of("0123456789") != std::string::npos
                                              : text.size() > 1 && YAML::convert<bool>::decode(YAML::Node(text), truth);
}

/// The emitter would leave these plain, though its own parser then reads other text or none.
bool fragile(std::string_view text) {
    return text.starts_with("- ") || text.starts_with('?') || text.starts_with(':') || text.ends_with(':') ||
           std::ranges::any_of(text, [](unsigned char c) { return c < ' '; });
}

void write(YAML::Emitter& out, const Node& node) {
    if (node.is(Node::Kind::scalar)) {
        if (node.quoted) out << YAML::DoubleQuoted;
        out << node.text;
        return;
    }
    const bool map = node.is(Node::Kind::map);
    if (node.flow) out << YAML::Flow;
    out << (map ? YAML::BeginMap : YAML::BeginSeq);
    for (const Node& item : node.items) {
        if (map) out << item.key;
        write(out, item);
    }
    out << (map ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

Node scalar(std::string_view text) {
    Node node = word(text);
    node.quoted = mistakable(node.text) || fragile(text);
    return node;
}

std::string emit(const Node& node) {
    YAML::Emitter out;
    write(out, node);
    return {out.c_str(), out.size()};
}

}  // namespace stillclick::yaml
