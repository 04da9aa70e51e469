#pragma once

#include "schema/script.hpp"
#include "schema/yaml/node.hpp"

/// Each type of the script has a decode(), which throws Problem, and an encode(). One that is spelled as a map has a
/// table of Fields that serves both.
namespace stillclick::yaml {

// values.cpp
void decode(const Node& node, std::string& text);
void decode(const Node& node, bool& truth);
void decode(const Node& node, int& count);
void decode(const Node& node, Duration& duration);
void decode(const Node& node, Point& point);
void decode(const Node& node, Rect& box);
void decode(const Node& node, Pattern& pattern);
void decode(const Node& node, Template& text);
void decode(const Node& node, Picture& picture);
void decode(const Node& node, Role& role);
void decode(const Node& node, Button& button);
void decode(const Node& node, Modifiers& modifiers);
void decode(const Node& node, Chord& chord);
Node encode(const std::string& text);
Node encode(bool truth);
Node encode(int count);
Node encode(Duration duration);
Node encode(Point point);
Node encode(const Rect& box);
Node encode(const Pattern& pattern);
Node encode(const Template& text);
Node encode(const Picture& picture);
Node encode(Role role);
Node encode(Button button);
Node encode(const Modifiers& modifiers);
Node encode(const Chord& chord);

/// The text of a scalar.
const std::string& text_of(const Node& node);
int integer(const Node& node, int least, int most);
/// Which of the words the scalar is.
size_t choice(const Node& node, const std::vector<std::string_view>& words);

// targets.cpp
void decode(const Node& node, Label& label);
void decode(const Node& node, Target& target);
void decode(const Node& node, Check& check);
Node encode(const Label& label);
Node encode(const Target& target);
Node encode(const Check& check);

// steps.cpp
void decode(const Node& node, Step& step);
void decode(const Node& node, std::vector<Step>& steps);
Node encode(const Step& step);
Node encode(const std::vector<Step>& steps);

// header.cpp
void decode(const Node& node, ScreenSetup& screen);
void decode(const Node& node, Interruption& interruption);
void decode(const Node& node, Script& script);
Node encode(const ScreenSetup& screen);
Node encode(const Interruption& interruption);
Node encode(const Script& script);

template <class T>
void decode(const Node& node, std::optional<T>& value) {
    decode(node, value.emplace());
}

template <class T>
Node encode(const std::optional<T>& value) {
    return value ? encode(*value) : Node();
}

/// A list, or one item by itself.
template <class T>
void decode(const Node& node, std::vector<T>& values) {
    if (!node.is(Node::Kind::list)) return decode(node, values.emplace_back());
    for (const Node& item : node.items) decode(item, values.emplace_back());
}

/// On one line, or with `block` on a line each. Nothing for no items.
template <class T>
Node encode_list(const std::vector<T>& values, bool block = false) {
    Node list{.kind = values.empty() ? Node::Kind::empty : Node::Kind::list, .flow = !block};
    for (const T& value : values) list.items.push_back(encode(value));
    return list;
}

template <class T>
Node encode(const std::vector<T>& values) {
    if (values.size() != 1) return encode_list(values);
    Node only = encode(values.front());
    return only.is(Node::Kind::list) ? flow_list({only}) : only;
}

template <class T>
T decoded(const Node& node) {
    T value{};
    decode(node, value);
    return value;
}

/// Calls a parser of the scalar's text, and gives its errors a place.
template <class Parser>
auto parsed(const Node& node, Parser parser) {
    const std::string& text = text_of(node);
    try {
        return parser(text);
    } catch (const UsageError& error) {
        throw Problem(node, error.what());
    }
}

}  // namespace stillclick::yaml
