#include "schema/yaml/hooks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stillclick::yaml {
namespace {

const Fields<Hook>& hook_fields() {
    static const Fields<Hook> fields{{{"command", true},
                                      [](const Node& node, Hook& hook) { hook.command = command_in(node, "command"); },
                                      [](const Hook& hook) { return encode_list(hook.command); }},
                                     field("timeout", &Hook::timeout)};
    return fields;
}

Hook hook_in(const Node& node, std::string_view key) {
    if (!node.is(Node::Kind::map)) return {command_in(node, key)};
    Hook hook;
    decode_fields(node, "a command", hook_fields(), hook);
    return hook;
}

std::vector<Hook> hooks_in(const Node& node, std::string_view key) {
    const auto is_word = [](const Node& item) { return item.is(Node::Kind::scalar); };
    const bool lists_words = !node.items.empty() && std::ranges::all_of(node.items, is_word);
    if (!node.is(Node::Kind::list) || lists_words) return {hook_in(node, key)};
    std::vector<Hook> hooks;
    hooks.reserve(node.items.size());
    for (const Node& item : node.items) hooks.push_back(hook_in(item, key));
    return hooks;
}

Node encode_hooks(const std::vector<Hook>& hooks) {
    Node list{.kind = hooks.empty() ? Node::Kind::empty : Node::Kind::list};
    for (const Hook& hook : hooks) list.items.push_back(shortened(encode_fields(hook_fields(), hook), "command"));
    return list;
}

}  // namespace

std::vector<Template> command_in(const Node& node, std::string_view key) {
    if (node.text.find(' ') != std::string::npos) {
        throw Problem(
            node, fmt::format("a command is a list of its words, as in {}: [ledger, --demo]; no shell splits it", key));
    }
    auto command = decoded<std::vector<Template>>(node);
    if (command.empty() || command.front().source().empty()) {
        throw Problem(node, fmt::format("the {}'s name is missing", key == "app" ? key : "program"));
    }
    return command;
}

Field<Script> hooks_field(std::string_view key, std::vector<Hook> Script::* member) {
    return {{key},
            [=](const Node& node, Script& script) { script.*member = hooks_in(node, key); },
            [=](const Script& script) { return encode_hooks(script.*member); }};
}

}  // namespace stillclick::yaml
