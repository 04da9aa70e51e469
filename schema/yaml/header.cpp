#include <fmt/core.h>

#include <charconv>

#include "base/overloaded.hpp"
#include "schema/yaml/hooks.hpp"

namespace stillclick::yaml {
namespace {

constexpr int current_format = 1;

void read_size(const Node& node, ScreenSetup& screen) { screen.size = parsed(node, parse_screen_size); }

void read_scale(const Node& node, ScreenSetup& screen) {
    const std::string& text = text_of(node);
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), screen.scale);
    const bool in_range = screen.scale >= 0.5 && screen.scale <= 4;
    if (error != std::errc() || end != text.data() + text.size() || !in_range) {
        throw Problem(node, "the scale should be a number from 0.5 to 4, such as 1.5");
    }
}

const Fields<ScreenSetup>& screen_fields() {
    static const Fields<ScreenSetup> fields{
        {{"size"},
         read_size,
         [](const ScreenSetup& screen) { return word(fmt::format("{}x{}", screen.size.width, screen.size.height)); }},
        {{"scale"}, read_scale, [](const ScreenSetup& screen) { return word(fmt::format("{}", screen.scale)); }},
        field("area", &ScreenSetup::area)};
    return fields;
}

const Fields<Interruption>& interruption_fields() {
    static const Fields<Interruption> fields{on_screen(required("when", &Interruption::when)),
                                             required("dismiss", &Interruption::dismiss)};
    return fields;
}

void check_format(const Node& root) {
    const Node* format = root.find("format");
    if (format == nullptr) {
        throw Problem(root, fmt::format(R"(a script begins with "format: {}", and lists its steps under "steps:")",
                                        current_format));
    }
    if (const int number = decoded<int>(*format); number > current_format) {
        throw Problem(*format, fmt::format("this script has format {}, and this stillclick reads up to format {}; "
                                           "install a newer one",
                                           number, current_format));
    }
}

void read_app(const Node& node, Script& script) { script.app = command_in(node, "app"); }

void read_tags(const Node& node, Script& script) {
    for (const Node& item : node.is(Node::Kind::list) ? node.items : std::vector{node}) {
        const std::string tag = text_of(item).substr(item.text.starts_with('@') ? 1 : 0);
        if (tag.empty() || tag.find_first_of("@, \t\n") != std::string::npos) {
            throw Problem(item, "a tag is one word, as in tags: [smoke, billing]");
        }
        script.tags.push_back(tag);
    }
}

void read_account(const Node& node, Script& script) {
    decode(node, script.account.emplace().name);
    if (node.text.empty()) throw Problem(node, "the account's name is empty");
}

void read_account_place(const Node& node, Script& script) {
    if (!script.account) throw Problem(node.key_begin, R"("account_in" needs "account", the name to look for)");
    std::visit(Overloaded{[&](const WindowOpen& open) { script.account->place = open; },
                          [&](const Shows& shows) { script.account->place = shows; },
                          [&](const CommandSucceeds& command) { script.account->place = command; },
                          [&](const auto& /*other*/) {
                              throw Problem(node, "this should be a target, a window or a command");
                          }},
               decoded<Check>(node));
    if (node.find("command") != nullptr && node.find("prints") == nullptr) return;
    // A place that holds neither the name nor a picture of it would be found under any account.
    const auto tells = [](const Node& part) {
        return part.key == "image" || part.text.find("${account}") != std::string::npos;
    };
    const Node* prints = node.find("prints");
    if ((prints != nullptr ? *prints : node).search(tells) == nullptr) {
        throw Problem(node, R"(write ${account} where the name stands, as in {window: "Ledger - ${account}"})");
    }
}

Node write_account_place(const Script& script) {
    if (!script.account || !script.account->place) return {};
    return std::visit([](const auto& place) { return encode(Check(place)); }, *script.account->place);
}

void read_vars(const Node& node, Script& script) {
    if (!node.is(Node::Kind::map)) throw Problem(node, "variables are written as vars: {NAME: value}");
    for (const Node& entry : node.items) {
        check_variable(entry.key, entry.key_begin);
        decode(entry, script.vars[entry.key]);
    }
}

Node write_vars(const Script& script) {
    Node map{.kind = script.vars.empty() ? Node::Kind::empty : Node::Kind::map};
    for (const auto& [name, value] : script.vars) map.set(name, encode(value));
    return map;
}

void read_secrets(const Node& node, Script& script) {
    for (const Node& item : node.is(Node::Kind::list) ? node.items : std::vector{node}) {
        check_variable(text_of(item), item.begin);
        if (script.vars.contains(item.text)) {
            throw Problem(item, fmt::format("{} is secret, so its value may not stand in \"vars\"; set it in the "
                                            "environment",
                                            item.text));
        }
        script.secrets.push_back(item.text);
    }
}

/// A recording keeps its screen in view even where that is the default.
Node write_screen(const Script& script) {
    return script.app.empty() && script.screen == ScreenSetup() ? Node() : encode(script.screen);
}

const Fields<Script>& script_fields() {
    static const Fields<Script> fields{
        {{"format"}, [](const Node&, Script&) {}, [](const Script&) { return encode(current_format); }},
        field("name", &Script::name),
        {{"tags"}, read_tags, [](const Script& script) { return encode_list(script.tags); }},
        {{"app"}, read_app, [](const Script& script) { return encode_list(script.app); }},
        field("folder", &Script::folder),
        field("attach", &Script::attach),
        {{"allow"},
         field("allow", &Script::allow).read,
         [](const Script& script) { return encode_list(script.allow); }},
        {{"screen"}, field("screen", &Script::screen).read, write_screen},
        {{"account"},
         read_account,
         [](const Script& script) { return script.account ? encode(script.account->name) : Node(); }},
        {{"account_in"}, read_account_place, write_account_place},
        {{"vars"}, read_vars, write_vars},
        {{"secrets"}, read_secrets, [](const Script& script) { return encode_list(script.secrets); }},
        field("data", &Script::data),
        field("home", &Script::home),
        hooks_field("setup", &Script::setup),
        hooks_field("teardown", &Script::teardown),
        {{"interruptions"},
         field("interruptions", &Script::interruptions).read,
         [](const Script& script) { return encode_list(script.interruptions, true); }},
        required("steps", &Script::steps)};
    return fields;
}

}  // namespace

void decode(const Node& node, ScreenSetup& screen) {
    if (node.is(Node::Kind::scalar)) return read_size(node, screen);
    decode_fields(node, "\"screen\"", screen_fields(), screen);
}

Node encode(const ScreenSetup& screen) { return encode_fields(screen_fields(), screen); }

void decode(const Node& node, Interruption& interruption) {
    decode_fields(node, "an interruption", interruption_fields(), interruption);
    if (interruption.when.empty() || interruption.dismiss.empty()) {
        throw Problem(node, R"(an interruption needs a check in "when" and a step in "dismiss")");
    }
}

Node encode(const Interruption& interruption) { return encode_fields(interruption_fields(), interruption, true); }

void decode(const Node& node, Script& script) {
    check_format(node);  // first, as a newer format will have keys that are unknown here
    check_not_both(node, "app", "attach");
    check_not_both(node, "attach", "home");
    decode_fields(node, "a script", script_fields(), script);
}

Node encode(const Script& script) { return encode_fields(script_fields(), script, true); }

}  // namespace stillclick::yaml
