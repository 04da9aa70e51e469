#pragma once

#include "schema/yaml/codec.hpp"

namespace stillclick::yaml {

struct Key {
    std::string_view name;
    bool required = false;
};

/// One key of a map that spells a T.
template <class T>
struct Field {
    Key key;
    std::function<void(const Node&, T&)> read;
    std::function<Node(const T&)> write;  ///< an empty node leaves the key out
};

/// In the order in which they are read and written.
template <class T>
using Fields = std::vector<Field<T>>;

/// A member that is left out while it has its default value.
template <class T, class Value>
Field<T> field(std::string_view key, Value T::* member) {
    return {{key},
            [member](const Node& node, T& whole) { decode(node, whole.*member); },
            [member, usual = T{}.*member](const T& whole) {
                return whole.*member == usual ? Node() : encode(whole.*member);
            }};
}

template <class T, class Value>
Field<T> required(std::string_view key, Value T::* member) {
    return {{key, true}, field(key, member).read, [member](const T& whole) { return encode(whole.*member); }};
}

/// A member that is written, as `key: spelling`, only when it has the value that is not its default.
template <class T>
Field<T> flag(std::string_view key, std::string_view spelling, bool T::* member) {
    const bool usual = T{}.*member;
    return {{key},
            [=](const Node& node, T& whole) {
                choice(node, {spelling});
                whole.*member = !usual;
            },
            [=](const T& whole) { return whole.*member == usual ? Node() : word(spelling); }};
}

/// Throws Problem, with advice, unless the node is a map with the required keys and no others but these.
/// `what` is the thing that it spells, such as "a target".
void check_keys(const Node& node, std::string_view what, const std::vector<Key>& keys);

/// Throws Problem if the map has both keys.
void check_not_both(const Node& node, std::string_view one, std::string_view other);

template <class T>
std::vector<Key> keys_of(const Fields<T>& fields) {
    std::vector<Key> keys;
    keys.reserve(fields.size());
    for (const Field<T>& entry : fields) keys.push_back(entry.key);
    return keys;
}

template <class T>
void decode_fields(const Node& node, std::string_view what, const Fields<T>& fields, T& whole) {
    check_keys(node, what, keys_of(fields));
    for (const Field<T>& entry : fields) {
        if (const Node* value = node.find(entry.key.name)) entry.read(*value, whole);
    }
}

template <class T>
Node encode_fields(const Fields<T>& fields, const T& whole, bool block = false) {
    Node map{.kind = Node::Kind::map, .flow = !block};
    for (const Field<T>& entry : fields) map.set(entry.key.name, entry.write(whole));
    return map;
}

/// The value by itself, where the map has that key and no other.
Node shortened(Node map, std::string_view key);

/// Throws Problem at that byte unless a script may give this variable a value.
void check_variable(const std::string& name, size_t at);

/// Checks that can only be about the screen.
template <class T>
Field<T> on_screen(Field<T> checks) {
    checks.read = [read = checks.read](const Node& node, T& whole) {
        for (const Node& item : node.is(Node::Kind::list) ? node.items : std::vector{node}) {
            if (is_on_screen(decoded<Check>(item))) continue;
            throw Problem(item, "this can only be about the screen; check a file, command or variable with \"expect\"");
        }
        read(node, whole);
    };
    return checks;
}

/// The key that names this action, whose value fills in the rest of it.
template <class T>
Field<Step> action_field(const T& blank, void (*read)(const Node&, T&), Node (*write)(const T&)) {
    const std::string_view key = name_of(Action(blank));
    return {{key},
            [=](const Node& node, Step& step) { read(node, step.action.emplace<T>(blank)); },
            [=](const Step& step) { return name_of(step.action) == key ? write(std::get<T>(step.action)) : Node(); }};
}

const Fields<Target>& target_fields();
/// One for each key that names an action.
const Fields<Step>& action_fields();
/// Of those, the ones that send no input, `expect` aside.
Fields<Step> control_fields();
/// Those, and every other key of a step.
const Fields<Step>& step_fields();

}  // namespace stillclick::yaml
