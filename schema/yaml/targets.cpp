#include <fmt/core.h>

#include "schema/yaml/hooks.hpp"

namespace stillclick::yaml {
namespace {

Label label_text(const Node& node) {
    auto text = decoded<Pattern>(node);
    if (text.exact() && text.pieces().front().empty()) throw Problem(node, "the text to look for is empty");
    return text;
}

/// `text` or `image`, for a Label and for a target's optional one.
template <class T, class Get>
Fields<T> label_fields(Get label_of) {
    const auto written = [label_of]<class Kind>(std::type_identity<Kind> /*kind*/) {
        return [label_of](const T& whole) {
            const std::optional<Label>& label = label_of(whole);
            return label && std::holds_alternative<Kind>(*label) ? encode(std::get<Kind>(*label)) : Node();
        };
    };
    return {{{"text"},
             [label_of](const Node& node, T& whole) { label_of(whole) = label_text(node); },
             written(std::type_identity<Pattern>())},
            {{"image"},
             [label_of](const Node& node, T& whole) { label_of(whole) = decoded<Picture>(node); },
             written(std::type_identity<Picture>())}};
}

const Fields<Label>& near_fields() {
    static const auto fields = label_fields<Label>([](auto& label) -> auto& { return label; });
    return fields;
}

/// A kind of check, which is told from the others by its first key.
struct CheckForm {
    std::string_view key;
    std::function<Check(const Node&)> read;
    std::function<Node(const Check&)> write;
};

template <class T>
CheckForm form(const Fields<T>& fields) {
    const std::string_view key = fields.front().key.name;
    return {key,
            [fields, what = fmt::format("the check \"{}\"", key)](const Node& node) {
                T check;
                decode_fields(node, what, fields, check);
                return check;
            },
            [fields](const Check& check) {
                const T* mine = std::get_if<T>(&check);
                return mine != nullptr ? encode_fields(fields, *mine) : Node();
            }};
}

Field<LooksLike> mask_field() {
    Field<LooksLike> mask = field("mask", &LooksLike::masks);
    mask.read = [](const Node& node, LooksLike& looks) {
        const bool single = !node.items.empty() && node.items.front().is(Node::Kind::scalar);
        looks.masks = single ? std::vector{decoded<Rect>(node)} : decoded<std::vector<Rect>>(node);
    };
    return mask;
}

Fields<FileExists> file_fields() {
    Field<FileExists> exists = field("exists", &FileExists::exists);
    exists.read = [](const Node& node, FileExists& file) {
        decode(node, file.exists);
        if (!file.exists && file.contains) throw Problem(node, "a file that does not exist contains nothing");
    };
    return {required("file", &FileExists::path), field("contains", &FileExists::contains), exists};
}

Fields<CommandSucceeds> command_fields() {
    return {{{"command", true},
             [](const Node& node, CommandSucceeds& check) { check.command = command_in(node, "command"); },
             [](const CommandSucceeds& check) { return encode_list(check.command); }},
            field("prints", &CommandSucceeds::prints)};
}

Fields<VariableIs> variable_fields() {
    Field<VariableIs> name = required("variable", &VariableIs::name);
    name.read = [](const Node& node, VariableIs& check) {
        check.name = text_of(node);
        if (!is_variable_name(check.name)) throw Problem(node, "this should be a variable's name, without ${ }");
    };
    return {name, required("is", &VariableIs::value)};
}

const std::vector<CheckForm>& check_forms() {
    static const std::vector<CheckForm> forms{
        form<Absent>({required("absent", &Absent::target)}),
        form<WindowOpen>({required("window", &WindowOpen::title)}),
        form<WindowClosed>({required("closed", &WindowClosed::title)}),
        form<LooksLike>({required("screenshot", &LooksLike::baseline), mask_field()}),
        form(file_fields()),
        form(command_fields()),
        form(variable_fields())};
    return forms;
}

}  // namespace

const Fields<Target>& target_fields() {
    static const auto fields = [] {
        auto all = label_fields<Target>([](auto& target) -> auto& { return target.label; });
        all.insert(all.end(),
                   {field("role", &Target::role), field("near", &Target::near), field("under", &Target::under),
                    field("within", &Target::within), field("nth", &Target::nth), field("checked", &Target::checked),
                    field("at", &Target::at)});
        return all;
    }();
    return fields;
}

void decode(const Node& node, Label& label) {
    if (!node.is(Node::Kind::map) || node.items.empty()) {
        label = label_text(node);
        return;
    }
    check_not_both(node, "text", "image");
    decode_fields(node, R"("near" or "under")", near_fields(), label);
}

Node encode(const Label& label) { return shortened(encode_fields(near_fields(), label), "text"); }

void decode(const Node& node, Target& target) {
    if (!node.is(Node::Kind::map)) {
        target.label = label_text(node);
        return;
    }
    check_not_both(node, "text", "image");
    decode_fields(node, "a target", target_fields(), target);
    if (!target.label && !target.role) throw Problem(node, R"(a target needs "text", "image" or "role")");
}

Node encode(const Target& target) { return shortened(encode_fields(target_fields(), target), "text"); }

void decode(const Node& node, Check& check) {
    std::vector<Key> keys = keys_of(target_fields());
    for (const CheckForm& kind : check_forms()) {
        if (node.find(kind.key) != nullptr) {
            check = kind.read(node);
            return;
        }
        keys.push_back({kind.key});
    }
    if (node.is(Node::Kind::map)) check_keys(node, "a check", keys);
    check = Shows{decoded<Target>(node)};
}

Node encode(const Check& check) {
    for (const CheckForm& kind : check_forms()) {
        if (Node node = kind.write(check); !node.is(Node::Kind::empty)) return node;
    }
    return encode(std::get<Shows>(check).target);
}

}  // namespace stillclick::yaml
