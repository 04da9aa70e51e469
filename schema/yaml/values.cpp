#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "schema/files.hpp"
#include "schema/flows.hpp"
#include "schema/yaml/codec.hpp"

namespace stillclick::yaml {
namespace {

constexpr int farthest = 100'000;

std::vector<int> coordinates(const Node& node, const std::vector<std::string_view>& names) {
    if (!node.is(Node::Kind::list) || node.items.size() != names.size()) {
        throw Problem(node, fmt::format("this should be [{}], in pixels", fmt::join(names, ", ")));
    }
    std::vector<int> numbers;
    numbers.reserve(names.size());
    for (const Node& item : node.items) numbers.push_back(integer(item, -farthest, farthest));
    return numbers;
}

}  // namespace

const std::string& text_of(const Node& node) {
    if (node.is(Node::Kind::scalar)) return node.text;
    if (node.is(Node::Kind::empty)) {
        throw Problem(node, "a value is missing; text that is empty or starts with # needs quotes");
    }
    throw Problem(node, fmt::format("text should stand here, not a {}; text with brackets or \": \" needs quotes",
                                    node.is(Node::Kind::list) ? "list" : "map"));
}

int integer(const Node& node, int least, int most) {
    const std::string& text = node.text;
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) {
        throw Problem(node, fmt::format("this should be a whole number from {} to {}", least, most));
    }
    return number;
}

size_t choice(const Node& node, const std::vector<std::string_view>& words) {
    const auto found = std::ranges::find(words, lowered(node.text));
    if (found != words.end()) return found - words.begin();
    throw Problem(node, fmt::format("this should be {}{}{}", words.size() > 1 ? "one of " : "", fmt::join(words, ", "),
                                    words.size() > 1 ? did_you_mean(node.text, words) : ", or be left out"));
}

void decode(const Node& node, std::string& text) { text = text_of(node); }
Node encode(const std::string& text) { return scalar(text); }

void decode(const Node& node, bool& truth) { truth = choice(node, {"true", "false"}) == 0; }
Node encode(bool truth) { return word(truth ? "true" : "false"); }

void decode(const Node& node, int& count) { count = integer(node, 1, limits::count); }
Node encode(int count) { return word(std::to_string(count)); }

void decode(const Node& node, Duration& duration) { duration = parsed(node, parse_duration); }
Node encode(Duration duration) { return word(spelled(duration)); }

void decode(const Node& node, Point& point) {
    const auto numbers = coordinates(node, {"x", "y"});
    point = {numbers[0], numbers[1]};
}
Node encode(Point point) { return encode_list(std::vector{point.x, point.y}); }

void decode(const Node& node, Rect& box) {
    const auto numbers = coordinates(node, {"x", "y", "width", "height"});
    box = {numbers[0], numbers[1], integer(node.items[2], 0, farthest), integer(node.items[3], 0, farthest)};
}
Node encode(const Rect& box) { return encode_list(std::vector{box.x, box.y, box.width, box.height}); }

void decode(const Node& node, Pattern& pattern) { pattern = parsed(node, Pattern::parse); }
Node encode(const Pattern& pattern) { return scalar(pattern.source()); }

void decode(const Node& node, Template& text) { text = parsed(node, Template::parse); }
Node encode(const Template& text) { return scalar(text.source()); }

void decode(const Node& node, Picture& picture) {
    picture.file = text_of(node);
    if (!stays_inside(picture.file) || FlowFile::parse(picture.file)) {
        throw Problem(node, "this should name a file in the script's pictures folder, or beside or below the script");
    }
}
Node encode(const Picture& picture) { return scalar(picture.file); }

void decode(const Node& node, Role& role) {
    role = static_cast<Role>(choice(node, {role_names.begin(), role_names.end()}));
}
Node encode(Role role) { return word(name_of(role)); }

void decode(const Node& node, Button& button) {
    button =
        static_cast<Button>(choice(node, {name_of(Button::left), name_of(Button::middle), name_of(Button::right)}));
}
Node encode(Button button) { return word(name_of(button)); }

void decode(const Node& node, Modifiers& modifiers) { modifiers = parsed(node, Modifiers::parse); }
Node encode(const Modifiers& modifiers) { return word(modifiers.spelled()); }

void decode(const Node& node, Chord& chord) { chord = parsed(node, Chord::parse); }
Node encode(const Chord& chord) { return scalar(chord.spelled()); }

}  // namespace stillclick::yaml
