#include "app/mcp/arguments.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/mcp/refusal.hpp"
#include "app/mcp/tool_list.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"

namespace stillclick {
namespace {

using Value = nlohmann::ordered_json;

constexpr size_t longest_argument = 10'000;

[[noreturn]] void reject(const std::string& message) { throw Refusal(invalid_arguments, message); }

bool has_type(const Value& value, const std::string& type) {
    constexpr double largest = 1e15;
    const auto is_number = [](const Value& item) { return item.is_number() && std::abs(item.get<double>()) < largest; };
    if (type == "array") return value.is_array() && std::ranges::all_of(value, is_number);
    if (type == "integer") return is_number(value) && std::trunc(value.get<double>()) == value.get<double>();
    return type == "number" ? is_number(value) : type == value.type_name();
}

void check_value(const std::string& name, const Value& value, const Value& schema) {
    const std::string type = schema["type"];
    if (!has_type(value, type))
        reject(fmt::format("{} must be of the type {}{}", name, type, type == "array" ? ", with numbers" : ""));
    if (schema.contains("enum") && std::ranges::count(schema["enum"], value) == 0) {
        reject(fmt::format("{} must be one of {}", name, as_text(schema["enum"])));
    }
    if (schema.contains("minimum") && (value < schema["minimum"] || value > schema["maximum"])) {
        reject(fmt::format("{} must be from {} to {}", name, as_text(schema["minimum"]), as_text(schema["maximum"])));
    }
    if (value.is_string() && to_utf32(value.get<std::string>()).size() > longest_argument) {
        reject(fmt::format("{} is longer than the limit of {} characters", name, longest_argument));
    }
}

/// Other spellings that models are used to from elsewhere, and that can mean only one thing.
Value in_usual_form(Value given) {
    if (given.contains("x") && given.contains("y") && !given.contains("point")) {
        given["point"] = Value::array({given["x"], given["y"]});
        given.erase("x");
        given.erase("y");
    }
    for (const char* name : {"point", "to_point"}) {
        if (given.contains(name) && given[name].contains("x"))
            given[name] = Value::array({given[name]["x"], given[name].value("y", Value())});
    }
    const auto is_string = [](const Value& key) { return key.is_string(); };
    if (given.contains("keys") && given["keys"].is_array() && std::ranges::all_of(given["keys"], is_string)) {
        given["keys"] = fmt::format("{}", fmt::join(given["keys"].get<std::vector<std::string>>(), "+"));
    }
    return given;
}

}  // namespace

Arguments::Arguments(const std::string& tool, const Value& given) {
    const Value& properties = (*tool_named(tool))["inputSchema"]["properties"];
    Value values = Value::object();
    const Value usual = in_usual_form(given);
    for (const auto& [name, value] : usual.items()) {
        if (value.is_null()) continue;
        // To pass over a misspelt `element` would be to type somewhere else.
        if (!properties.contains(name)) {
            std::vector<std::string_view> names;
            for (auto each = properties.begin(); each != properties.end(); ++each) names.emplace_back(each.key());
            reject(fmt::format("{} takes no argument \"{}\"; it takes {}", tool, name.substr(0, 40),
                               fmt::join(names, ", ")));
        }
        check_value(name, value, properties[name]);
        values[name] = value;
    }
    values_ = std::make_shared<const Value>(std::move(values));
}

bool Arguments::has(const char* name) const { return values_->contains(name); }

const Value& Arguments::required(const char* name) const {
    if (!has(name)) reject(fmt::format("the argument {} is missing", name));
    return (*values_)[name];
}

bool Arguments::flag(const char* name, bool otherwise) const { return values_->value(name, otherwise); }

std::string Arguments::text(const char* name, const std::optional<std::string>& otherwise) const {
    return otherwise && !has(name) ? *otherwise : required(name).get<std::string>();
}

int64_t Arguments::integer(const char* name, std::optional<int64_t> otherwise) const {
    return otherwise && !has(name) ? *otherwise : required(name).get<int64_t>();
}

Duration Arguments::seconds(Duration otherwise) const {
    return has("seconds") ? std::chrono::duration_cast<Duration>(required("seconds").get<double>() * 1.0s) : otherwise;
}

std::optional<Spot> Arguments::spot(const std::string& prefix) const {
    const std::string element = prefix + "element", point = prefix + "point", box = prefix + "box";
    if (values_->count(element) + values_->count(point) + values_->count(box) > 1) {
        reject(fmt::format("give only one of {}, {} and {}", element, point, box));
    }
    if (has(element.c_str())) return integer(element.c_str());
    if (has(point.c_str())) {
        const auto numbers = required(point.c_str()).get<std::vector<double>>();
        if (numbers.size() != 2) reject(point + " must be [x, y]");
        return cv::Point2d(numbers[0], numbers[1]);
    }
    if (!has(box.c_str())) return {};
    const auto edges = required(box.c_str()).get<std::vector<double>>();
    if (edges.size() != 4 || edges[0] > edges[2] || edges[1] > edges[3])
        reject(box + " must be [left, top, right, bottom]");
    if (std::ranges::min(edges) < 0 || std::ranges::max(edges) > 1) {
        throw Refusal(outside_app, "the box reaches outside the screenshot, whose edges are 0 and 1");
    }
    return Fraction{{(edges[0] + edges[2]) / 2, (edges[1] + edges[3]) / 2}};
}

Action Arguments::action(const std::string& kind) const try {
    if (kind == "hotkey") return Press{Chord::parse(text("keys"))};
    if (kind == "type") {
        const Template typed = Template::parse(text("text"));
        if (flag("replace")) return Fill{{}, typed};
        if (typed.source().empty()) reject("there is no text to type; replace empties a field");
        return Type{typed};
    }
    const Modifiers held = has("modifiers") ? Modifiers::parse(text("modifiers")) : Modifiers{};
    if (kind == "scroll") {
        const std::string way = text("direction", "down");
        const int notches = static_cast<int>(integer("amount", 3)) * (way == "up" || way == "left" ? -1 : 1);
        return Scroll{{}, way == "up" || way == "down" ? Point(0, notches) : Point(notches, 0), held};
    }
    const std::string named = text("button", "left");
    const Button button = named == "left" ? Button::left : named == "right" ? Button::right : Button::middle;
    if (kind == "drag") return Drag{.button = button, .modifiers = held};
    return Click{{}, button, kind == "double_click" ? 2 : 1, held};
} catch (const UsageError& error) {
    reject(error.what());
}

Request Arguments::request() const {
    const std::string kind = text("action");
    Request made{integer("revision"), action(kind), spot(""), spot("to_")};
    const bool needs_place = kind == "type" ? flag("replace") : kind != "hotkey" && kind != "scroll";
    if (needs_place && !made.at) reject(kind + " needs an element, a point or a box");
    if ((kind == "drag") != made.to.has_value())
        reject("a drag, and nothing else, needs to_element, to_point or to_box");
    return made;
}

Check Arguments::check() const try {
    if (has("text") == has("window")) reject("give one of text, window and element");
    const Pattern pattern = Pattern::parse(text(has("text") ? "text" : "window"));
    if (!pattern.variables().empty()) reject("a check cannot name a secret; write * in its place");
    if (normalised(pattern.source()).empty()) reject("there is no text to look for");
    if (has("window")) return flag("absent") ? Check(WindowClosed{pattern}) : WindowOpen{pattern};
    return flag("absent") ? Check(Absent{{.label = pattern}}) : Shows{{.label = pattern}};
} catch (const UsageError& error) {
    reject(error.what());
}

}  // namespace stillclick
