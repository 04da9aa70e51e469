#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "schema/yaml/fields.hpp"

namespace stillclick::yaml {
namespace {

struct Direction {
    std::string_view name;
    int Point::* axis;
    int sign;
};

constexpr std::array<Direction, 4> directions{
    {{"down", &Point::y, 1}, {"up", &Point::y, -1}, {"right", &Point::x, 1}, {"left", &Point::x, -1}}};

Field<Scroll> direction_field(const Direction& way) {
    return {{way.name},
            [way](const Node& node, Scroll& scroll) { scroll.notches.*way.axis = way.sign * decoded<int>(node); },
            [way](const Scroll& scroll) {
                const int notches = way.sign * (scroll.notches.*way.axis);
                return notches > 0 ? encode(notches) : Node();
            }};
}

const Fields<Scroll>& scroll_fields() {
    static const auto fields = [] {
        Fields<Scroll> all;
        for (const Direction& way : directions) all.push_back(direction_field(way));
        all.push_back(field("over", &Scroll::over));
        return all;
    }();
    return fields;
}

template <class Kind>
Field<Drag> destination_field(std::string_view key) {
    return {{key},
            [](const Node& node, Drag& drag) { drag.to = decoded<Kind>(node); },
            [](const Drag& drag) {
                return std::holds_alternative<Kind>(drag.to) ? encode(std::get<Kind>(drag.to)) : Node();
            }};
}

const Fields<Drag>& drag_fields() {
    static const Fields<Drag> fields{required("from", &Drag::from), destination_field<Target>("to"),
                                     destination_field<Point>("by"), field("through", &Drag::through)};
    return fields;
}

const Fields<Type>& type_fields() {
    static const Fields<Type> fields{required("text", &Type::text), field("into", &Type::into)};
    return fields;
}

const Fields<Paste>& paste_fields() {
    static const Fields<Paste> fields{required("text", &Paste::text), field("into", &Paste::into),
                                      field("keys", &Paste::chord)};
    return fields;
}

template <class T>
void read_text_action(const Node& node, const Fields<T>& fields, T& action) {
    if (!node.is(Node::Kind::map)) return decode(node, action.text);
    decode_fields(node, fmt::format("\"{}\"", node.key), fields, action);
}

void read(const Node& node, Click& click) { decode(node, click.target); }
Node write(const Click& click) { return encode(click.target); }

void read(const Node& node, Hover& hover) { decode(node, hover.target); }
Node write(const Hover& hover) { return encode(hover.target); }

void read(const Node& node, Drag& drag) {
    check_not_both(node, "to", "by");
    decode_fields(node, "\"drag\"", drag_fields(), drag);
    if (node.find("to") == nullptr && node.find("by") == nullptr)
        throw Problem(node, R"("drag" needs "to", a target, or "by", as in [40, 0])");
}
Node write(const Drag& drag) { return encode_fields(drag_fields(), drag); }

void read(const Node& node, Scroll& scroll) {
    if (!node.is(Node::Kind::map)) {
        const Direction& way = directions.at(
            choice(node, {directions[0].name, directions[1].name, directions[2].name, directions[3].name}));
        scroll.notches.*way.axis = way.sign;
        return;
    }
    check_not_both(node, "down", "up");
    check_not_both(node, "right", "left");
    decode_fields(node, "\"scroll\"", scroll_fields(), scroll);
    if (scroll.notches == Point()) throw Problem(node, R"("scroll" needs a direction and a count, as in {down: 3})");
}
Node write(const Scroll& scroll) {
    const Node map = encode_fields(scroll_fields(), scroll);
    return map.items.size() == 1 && scroll.notches.dot(scroll.notches) == 1 ? word(map.items.front().key) : map;
}

void read(const Node& node, Type& type) { read_text_action(node, type_fields(), type); }
Node write(const Type& type) { return shortened(encode_fields(type_fields(), type), "text"); }

void read(const Node& node, Paste& paste) { read_text_action(node, paste_fields(), paste); }
Node write(const Paste& paste) { return shortened(encode_fields(paste_fields(), paste), "text"); }

void read(const Node& node, Fill& fill) {
    const Node* with = node.find("with");
    if (with == nullptr) {
        throw Problem(node, R"("fill" takes the field and, under "with", its new text: fill: {near: Name, with: Ada})");
    }
    decode(*with, fill.text);
    Node target = node;
    std::erase_if(target.items, [](const Node& entry) { return entry.key == "with"; });
    if (node.find("text") == nullptr && node.find("image") == nullptr) fill.field.role = Role::text;
    decode(target, fill.field);
}
Node write(const Fill& fill) {
    Node map = encode_fields(target_fields(), fill.field);
    map.set("with", encode(fill.text));
    return map;
}

void read(const Node& node, Press& press) { decode(node, press.chord); }
Node write(const Press& press) { return encode(press.chord); }

void read(const Node& node, Close& close) { decode(node, close.title); }
Node write(const Close& close) { return encode(close.title); }

void read(const Node& node, Expect& expect) {
    decode(node, expect.checks);
    if (expect.checks.empty()) throw Problem(node, R"("expect" needs something to check)");
}
Node write(const Expect& expect) { return encode(expect.checks); }

template <class T>
Field<Step> action(const T& blank) {
    return action_field<T>(blank, read, write);
}

}  // namespace

const Fields<Step>& action_fields() {
    static const auto fields = [] {
        Fields<Step> all{action(Click{}),
                         action(Click{.count = 2}),
                         action(Click{.count = 3}),
                         action(Click{.button = Button::right}),
                         action(Click{.button = Button::middle}),
                         action(Hover{}),
                         action(Drag{}),
                         action(Scroll{}),
                         action(Type{}),
                         action(Paste{}),
                         action(Fill{}),
                         action(Press{}),
                         action(Close{}),
                         action(Expect{})};
        std::ranges::move(control_fields(), std::back_inserter(all));
        return all;
    }();
    return fields;
}

}  // namespace stillclick::yaml
