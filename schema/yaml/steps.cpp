#include <fmt/core.h>

#include "schema/yaml/fields.hpp"

namespace stillclick::yaml {
namespace {

/// A key of the step that sets a member of its action, for the kinds of action that have one.
template <class... Kinds, class Value>
Field<Step> option(std::string_view key, std::string_view takers, Value Kinds::*... members) {
    const auto member_of = [=](auto& action) {
        std::conditional_t<std::is_const_v<std::remove_reference_t<decltype(action)>>, const Value*, Value*> found{};
        ((found = std::holds_alternative<Kinds>(action) ? &(std::get<Kinds>(action).*members) : found), ...);
        return found;
    };
    return {{key},
            [=](const Node& node, Step& step) {
                Value* value = member_of(step.action);
                if (value == nullptr)
                    throw Problem(node.key_begin, fmt::format("\"{}\" goes only with {}", key, takers));
                decode(node, *value);
            },
            [=](const Step& step) {
                const Value* value = member_of(step.action);
                return value == nullptr || ((*value == Kinds{}.*members) && ...) ? Node() : encode(*value);
            }};
}

/// A single click has its button in its name.
Field<Step> button_field() {
    const Field<Step> button = option("button", "a click or drag", &Click::button, &Drag::button);
    return {button.key,
            [button](const Node& node, Step& step) {
                const auto* click = std::get_if<Click>(&step.action);
                if (click != nullptr && click->button != Button::left) {
                    throw Problem(node.key_begin, fmt::format("\"{}\" names its button", name_of(step.action)));
                }
                button.read(node, step);
            },
            [button](const Step& step) {
                const auto* click = std::get_if<Click>(&step.action);
                return click != nullptr && click->count == 1 ? Node() : button.write(step);
            }};
}

Field<Step> screenshot_field() {
    Field<Step> screenshot = field("screenshot", &Step::screenshot);
    screenshot.read = [](const Node& node, Step& step) {
        step.screenshot = text_of(node);
        if (step.screenshot.empty() || step.screenshot.find_first_of("./\\") != std::string::npos) {
            throw Problem(node,
                          "a step's screenshot is the name that the recorder gave it; to compare the window with a "
                          "file, write expect: {screenshot: FILE}");
        }
    };
    return screenshot;
}

void check_one_action(const Node& node) {
    const Node* first = nullptr;
    for (const Node& entry : node.items) {
        const auto names_it = [&](const Field<Step>& action) { return action.key.name == entry.key; };
        if (std::ranges::none_of(action_fields(), names_it)) continue;
        if (first != nullptr) {
            throw Problem(entry.key_begin, fmt::format(R"(this step already has the action "{}"; put "- " before "{}")",
                                                       first->key, entry.key));
        }
        first = &entry;
    }
    if (first != nullptr) return;
    check_keys(node, "a step", keys_of(step_fields()));
    throw Problem(node, "this step has no action, such as click, type, press or expect");
}

/// A key that would do nothing beside this action would let its author think that something is checked.
void check_keys_fit(const Node& node, const Step& step) {
    const auto refuse = [&](std::initializer_list<std::string_view> keys) {
        for (const std::string_view key : keys) {
            const Node* entry = node.find(key);
            if (entry == nullptr) continue;
            throw Problem(entry->key_begin, fmt::format(R"("{}" does not go with "{}")", key, name_of(step.action)));
        }
    };
    if (!sends_input(step.action)) refuse({"once"});
    if (!sends_input(step.action) && !std::holds_alternative<Expect>(step.action)) refuse({"then"});
    if (is_group(step.action) || std::holds_alternative<HandOver>(step.action)) refuse({"context", "optional"});
    const auto* click = std::get_if<Click>(&step.action);
    if (click != nullptr && click->count > 1) refuse({"hold"});
    if (std::holds_alternative<Close>(step.action)) refuse({"window", "in", "via"});
    check_not_both(node, "times", "hold");
    check_not_both(node, "via", "hold");
    if (step.once && step.once->source().empty()) throw Problem(*node.find("once"), "the key is empty");
    if (const Node* probe = node.find("probe"); probe != nullptr && !step.once) {
        throw Problem(probe->key_begin, R"("probe" needs "once", the key of the work that it asks about)");
    }
}

}  // namespace

const Fields<Step>& step_fields() {
    static const auto fields = [] {
        Fields<Step> all = action_fields();
        all.insert(
            all.end(),
            {option("times", "press", &Press::times), button_field(),
             option("hold", "a click or press", &Click::hold, &Press::hold),
             option("holding", "a click, drag or scroll", &Click::modifiers, &Drag::modifiers, &Scroll::modifiers),
             field("window", &Step::window), flag("in", "popup", &Step::in_popup), field("region", &Step::region),
             screenshot_field(), on_screen(field("context", &Step::context)), on_screen(field("then", &Step::then)),
             flag("account", "none", &Step::needs_account), flag("via", "accessibility", &Step::via_accessibility),
             field("timeout", &Step::timeout), field("when", &Step::when), field("optional", &Step::optional),
             field("once", &Step::once), field("probe", &Step::probe)});
        return all;
    }();
    return fields;
}

void decode(const Node& node, Step& step) {
    if (!node.is(Node::Kind::map)) {
        throw Problem(node, R"(a step is an action, a colon, a space and a value, as in "- click: Save")");
    }
    check_one_action(node);
    decode_fields(node, "a step", step_fields(), step);
    check_keys_fit(node, step);
    step.line = node.line;
}

Node encode(const Step& step) { return encode_fields(step_fields(), step, true); }

void decode(const Node& node, std::vector<Step>& steps) {
    steps.reserve(node.items.size());
    decode<Step>(node, steps);
}

Node encode(const std::vector<Step>& steps) { return steps.empty() ? flow_list({}) : encode_list(steps, true); }

}  // namespace stillclick::yaml
