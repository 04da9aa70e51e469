#include "tests/support/tree_file.hpp"

#include <nlohmann/json.hpp>

namespace stillclick::testing {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array container_names{"", "group", "row", "list", "bar", "dialog", "message"};
constexpr std::array<std::pair<const char*, bool Widget::*>, 11> flags{{{"addressed", &Widget::addressed},
                                                                        {"enabled", &Widget::enabled},
                                                                        {"focused", &Widget::focused},
                                                                        {"checked", &Widget::checked},
                                                                        {"password", &Widget::password},
                                                                        {"selected", &Widget::selected},
                                                                        {"header", &Widget::header},
                                                                        {"has_parts", &Widget::has_parts},
                                                                        {"multi_line", &Widget::multi_line},
                                                                        {"scrolls", &Widget::scrolls},
                                                                        {"clipped", &Widget::clipped}}};

}  // namespace

std::string encode_widgets(const std::vector<Widget>& widgets) {
    std::string text;
    for (const Widget& widget : widgets) {
        const bool is_container = widget.container != Container::none;
        Json json{
            {"parent", widget.parent},
            {"kind", is_container ? container_names.at(static_cast<size_t>(widget.container)) : name_of(widget.role)},
            {"box", {widget.box.x, widget.box.y, widget.box.width, widget.box.height}}};
        if (!widget.name.empty()) json["name"] = widget.name;
        if (!widget.value.empty()) json["value"] = widget.value;
        for (const auto& [name, flag] : flags) {
            if (widget.*flag != Widget{}.*flag) json[name] = widget.*flag;
        }
        text += (text.empty() ? "" : ",\n") + json.dump();
    }
    return "[" + text + "]\n";
}

std::vector<Widget> decode_widgets(const std::string& json) {
    std::vector<Widget> widgets;
    for (const Json& entry : Json::parse(json)) {
        const Json& box = entry.at("box");
        Widget widget{.name = entry.value("name", ""),
                      .value = entry.value("value", ""),
                      .box = {box[0], box[1], box[2], box[3]},
                      .parent = entry.at("parent")};
        const std::string kind = entry.at("kind");
        if (const auto* role = std::ranges::find(role_names, kind); role != role_names.end()) {
            widget.role = static_cast<Role>(role - role_names.begin());
        } else {
            widget.container =
                static_cast<Container>(std::ranges::find(container_names, kind) - container_names.begin());
        }
        for (const auto& [name, flag] : flags) widget.*flag = entry.value(name, widget.*flag);
        widgets.push_back(std::move(widget));
    }
    return widgets;
}

}  // namespace stillclick::testing
