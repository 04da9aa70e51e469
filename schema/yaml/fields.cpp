#include "schema/yaml/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace stillclick::yaml {
namespace {

bool among(const std::vector<Key>& keys, std::string_view name) {
    return std::ranges::find(keys, name, &Key::name) != keys.end();
}

/// Our word for one that other tools use.
std::string_view our_word(std::string_view key) {
    static const std::map<std::string, std::string_view> words{{"tap", "click"},
                                                               {"tapon", "click"},
                                                               {"dblclick", "double_click"},
                                                               {"doubletapon", "double_click"},
                                                               {"inputtext", "type"},
                                                               {"input", "type"},
                                                               {"write", "type"},
                                                               {"presskey", "press"},
                                                               {"key", "press"},
                                                               {"hotkey", "press"},
                                                               {"assert", "expect"},
                                                               {"assertvisible", "expect"},
                                                               {"verify", "expect"},
                                                               {"waitfor", "expect"},
                                                               {"wait_for", "expect"},
                                                               {"name", "text"},
                                                               {"label", "text"},
                                                               {"value", "text"},
                                                               {"visible", "text"},
                                                               {"not", "absent"},
                                                               {"hidden", "absent"},
                                                               {"title", "window"},
                                                               {"index", "nth"},
                                                               {"position", "at"},
                                                               {"modifiers", "holding"},
                                                               {"runflow", "run_flow"},
                                                               {"include", "run_flow"},
                                                               {"run", "run_flow"},
                                                               {"copytextfrom", "read"},
                                                               {"commands", "steps"},
                                                               {"if", "when"},
                                                               {"with", "vars"},
                                                               {"env", "vars"},
                                                               {"variables", "vars"},
                                                               {"command", "app"},
                                                               {"appid", "app"},
                                                               {"version", "format"}};
    const auto found = words.find(lowered(key));
    return found == words.end() ? "" : found->second;
}

std::string advice(const Node& map, const Node& entry, const std::vector<Key>& keys) {
    const std::string& key = entry.key;
    std::vector<std::string_view> names;
    names.reserve(keys.size());
    for (const Key& known : keys) names.push_back(known.name);
    const bool in_step = among(keys, "click");
    if (map.flow && entry.is(Node::Kind::empty)) return "; within { }, text that holds a comma needs quotes";
    if (among(keys, our_word(key))) return did_you_mean(our_word(key), {our_word(key)});
    if (in_step && (key == "wait" || key == "sleep" || key == "delay")) {
        return "; every step waits by itself, and \"expect\" waits for something to show";
    }
    if (in_step && among(keys_of(target_fields()), key)) {
        return fmt::format("; it belongs to the target, as in click: {{role: button, {}: ...}}", key);
    }
    if (among(keys_of(step_fields()), key)) return "; it belongs to a step, in the same column as the action";
    const std::string slip = did_you_mean(key, names);
    return slip.empty() ? fmt::format("; its keys are {}", fmt::join(names, ", ")) : slip;
}

}  // namespace

void check_keys(const Node& node, std::string_view what, const std::vector<Key>& keys) {
    if (!node.is(Node::Kind::map)) {
        throw Problem(node, fmt::format("{} is written with keys, such as \"{}: ...\"", what, keys.front().name));
    }
    for (const Node& entry : node.items) {
        if (among(keys, entry.key)) continue;
        throw Problem(entry.key_begin,
                      fmt::format("{} has no key \"{}\"{}", what, entry.key, advice(node, entry, keys)));
    }
    for (const Key& key : keys) {
        if (key.required && node.find(key.name) == nullptr) {
            throw Problem(node, fmt::format("{} needs \"{}\"", what, key.name));
        }
    }
}

void check_not_both(const Node& node, std::string_view one, std::string_view other) {
    const Node* first = node.find(one);
    const Node* second = node.find(other);
    if (first == nullptr || second == nullptr) return;
    throw Problem(std::max(first->key_begin, second->key_begin),
                  fmt::format(R"(give "{}" or "{}", not both)", one, other));
}

void check_variable(const std::string& name, size_t at) {
    try {
        check_settable(name);
    } catch (const UsageError& error) {
        throw Problem(at, error.what());
    }
}

Node shortened(Node map, std::string_view key) {
    if (map.items.size() == 1 && map.items.front().key == key) return std::move(map.items.front());
    return map;
}

}  // namespace stillclick::yaml
