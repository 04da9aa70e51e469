#include "platform/atspi/describe.hpp"

#include <cctype>
#include <map>
#include <utility>

namespace stillclick::atspi {
namespace {

std::optional<Role> role_of(const Node& node) {
    static const std::map<Role, std::vector<Kind>> kinds{
        {Role::button, {Kind::push_button, Kind::toggle_button, Kind::push_button_menu}},
        {Role::text, {Kind::text, Kind::entry, Kind::password_text, Kind::spin_button}},
        {Role::checkbox, {Kind::check_box, Kind::toggle_switch}},
        {Role::radio, {Kind::radio_button}},
        {Role::combobox, {Kind::combo_box}},
        {Role::slider, {Kind::slider, Kind::dial}},
        {Role::tab, {Kind::page_tab}},
        {Role::menu, {Kind::menu, Kind::menu_item, Kind::check_menu_item, Kind::radio_menu_item}},
        {Role::item,
         {Kind::list_item, Kind::tree_item, Kind::table_cell, Kind::column_header, Kind::row_header,
          Kind::table_column_header, Kind::table_row_header}},
        {Role::link, {Kind::link}},
        {Role::label, {Kind::label, Kind::static_text}},
        {Role::area, {Kind::canvas, Kind::drawing_area, Kind::terminal, Kind::image, Kind::icon}}};
    for (const auto& [role, members] : kinds) {
        if (std::ranges::count(members, node.kind) > 0) return role;
    }
    // These are labels where the toolkit gives their text no node of its own.
    constexpr std::array blocks{Kind::heading, Kind::paragraph, Kind::section, Kind::caption, Kind::status_bar};
    if (node.child_count == 0 && std::ranges::count(blocks, node.kind) > 0) return Role::label;
    return std::nullopt;
}

Container container_of(const Node& node) {
    static const std::map<Container, std::vector<Kind>> kinds{
        {Container::row, {Kind::table_row, Kind::list_item, Kind::tree_item}},
        {Container::list, {Kind::list, Kind::list_box, Kind::table, Kind::tree, Kind::tree_table}},
        {Container::bar, {Kind::tool_bar, Kind::menu_bar}},
        {Container::dialog, {Kind::dialog}},
        {Container::message, {Kind::alert, Kind::status_bar, Kind::notification, Kind::info_bar}}};
    // Qt also says "dialog" of a form that is docked.
    if (node.kind == Kind::dialog && !node.on_web_page && !node.is(State::modal)) return Container::group;
    for (const auto& [container, members] : kinds) {
        if (std::ranges::count(members, node.kind) > 0) return container;
    }
    return Container::group;
}

/// Qt has no role for a scrolling area, and puts its bars into containers of their own.
bool scrolls(const Node& node) {
    const auto is_bar = [](const Node& child) { return child.kind == Kind::scroll_bar; };
    const auto holds_only_a_bar = [&](const Node& child) {
        return child.children.size() == 1 && is_bar(child.children[0]);
    };
    return node.kind == Kind::scroll_pane || node.kind == Kind::document_web || container_of(node) == Container::list ||
           std::ranges::any_of(node.children, holds_only_a_bar);
}

/// Such as GtkLabel or EditorSourceView.
bool is_class_name(std::string_view name) {
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    const auto capitals = std::ranges::count_if(name, is_capital);
    const bool is_toolkits = name.starts_with("Gtk") || name.starts_with("Adw");
    return capitals >= (is_toolkits ? 2 : 3) && is_capital(name[0]) && is_small(name[1]) &&
           capitals + std::ranges::count_if(name, is_small) == std::ssize(name);
}

/// Such as B2.
bool is_address(std::string_view name) {
    const size_t letters = name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return letters > 0 && letters <= 3 && name.find_first_not_of("0123456789", letters) == std::string_view::npos;
}

std::string first_label_in(const Node& node) {
    for (const Node& child : node.children) {
        if (child.opens_popup || child.extent.empty()) continue;
        std::string label = child.kind == Kind::label ? child.name : first_label_in(child);
        if (!label.empty() && label != "GtkLabel") return label;
    }
    return {};
}

/// Qt leaves the mark of a shortcut in the name of a docked window's tab.
std::string without_mnemonic(std::string name) {
    const size_t at = name.find('&');
    const bool starts_a_word = at == 0 || (at != std::string::npos && name[at - 1] == ' ');
    if (starts_a_word && at + 1 < name.size() && std::isalpha(static_cast<unsigned char>(name[at + 1])) != 0)
        name.erase(at, 1);
    return name;
}

std::string name_of(const Program& program, const Node& node, Role role) {
    // Chromium adds a menu entry's shortcut to its name.
    if (role == Role::tab && !node.on_web_page && !program.gtk4) return without_mnemonic(node.name);
    if (role == Role::menu && !program.gtk4)
        return node.name.substr(
            0, std::min({node.name.find(" Ctrl+"), node.name.find(" Alt+"), node.name.find(" Shift+")}));
    if (!program.gtk4) return node.name;
    // GTK 4 joins the names of a button's label, tooltip and shortcut; the label is what the button shows.
    const bool shows_its_name = role != Role::text && role != Role::item && role != Role::slider;
    if (std::string label = first_label_in(node); shows_its_name && !label.empty()) return label;
    return node.name == "GtkLabel" || (role != Role::label && is_class_name(node.name)) ? "" : node.name;
}

class Collector {
public:
    Collector(const Program& program, const Fit& fit, Size window)
        : program_(program), fit_(fit), window_({}, window) {}

    std::vector<Widget> run(const Node& root) {
        for (const Node& child : root.children) visit(child, -1, -1, true);
        return std::move(widgets_);
    }

private:
    /// `owner` is the nearest widget above the node that is no container.
    void visit(const Node& node, int parent, int owner, bool enabled) {
        // GTK 4 does not pass a container's state on to what it holds.
        enabled = (enabled || !program_.gtk4) && (node.is(State::sensitive) || node.is(State::enabled));
        const int above = parent;
        if (auto widget = widget_of(node, enabled); widget && (owner < 0 || !only_adorns(*widget, widgets_[owner]))) {
            const bool is_container = widget->container != Container::none;
            if (owner >= 0 && !is_container && only_wraps(widgets_[owner], *widget)) {
                widget->header |= widgets_[owner].header;
                make_container(widgets_[owner], Container::group);
            }
            widget->parent = std::exchange(parent, static_cast<int>(widgets_.size()));
            if (!is_container) owner = parent;
            widgets_.push_back(std::move(*widget));
        }
        if (node.opens_popup) return;
        // GTK 3 puts a notebook's page under its tab.
        if (node.kind == Kind::page_tab && !program_.gtk4 && !node.on_web_page) {
            owner = -1;
            parent = above;
        }
        for (const Node& child : node.children) visit(child, parent, owner, enabled);
    }

    std::optional<Widget> widget_of(const Node& node, bool enabled) const {
        const Rect box = fit_.apply(node.extent & node.clip) & window_;
        if (!program_.shows(node) || box.empty()) return std::nullopt;
        const auto role = role_of(node);
        constexpr std::array headers{Kind::column_header, Kind::row_header, Kind::table_column_header,
                                     Kind::table_row_header};
        Widget widget{.handle = node.object.owner + node.object.path,
                      .role = role.value_or(Role::area),
                      .name = role ? name_of(program_, node, *role) : "",
                      .box = box,
                      .enabled = enabled,
                      .focused = node.is(State::focused),
                      .checked = node.is(State::checked) || node.is(State::pressed),
                      .password = node.kind == Kind::password_text,
                      .selected = node.is(State::selected),
                      .header = std::ranges::count(headers, node.kind) > 0,
                      .addressed = node.in_long_list && node.kind == Kind::table_cell && is_address(node.name),
                      .has_parts = node.kind == Kind::spin_button || node.kind == Kind::date_editor,
                      .clipped = !encloses(grown(box, 2, 2), fit_.apply(node.extent)),
                      .multi_line = role == Role::text && node.is(State::multi_line),
                      .scrolls = scrolls(node)};
        const bool holds_others = role == Role::item || role == Role::menu || role == Role::label;
        if (!role || (widget.name.empty() && holds_others && !node.children.empty())) {
            make_container(widget, container_of(node));
        }
        return widget;
    }

    static void make_container(Widget& widget, Container container) {
        widget.role = Role::area;
        widget.name.clear();
        widget.container = container;
    }

    /// Such as a button's own label or icon, which would pass for its twin.
    static bool only_adorns(const Widget& inner, const Widget& outer) {
        if (inner.role == Role::area) return outer.role != Role::area && outer.role != Role::item;
        if (inner.role == Role::button && outer.role == Role::combobox) return inner.name.empty();
        return inner.role == Role::label && (inner.name == outer.name || outer.role == Role::text);
    }

    /// Such as a cell that is named after the button in it.
    static bool only_wraps(const Widget& outer, const Widget& inner) {
        if (outer.role == Role::item && !inner.name.empty()) return outer.name.find(inner.name) != std::string::npos;
        return inner.name == outer.name && outer.role == inner.role;
    }

    const Program& program_;
    const Fit& fit_;
    Rect window_;
    std::vector<Widget> widgets_;
};

/// Sends a question about each widget for which `ask` has one, and only then hands each answer to `use`.
template <class Ask, class Use>
void ask_each(std::vector<Widget>& widgets, const Ask& ask, const Use& use) {
    std::vector<std::pair<Widget*, dbus::Pending>> asked;
    for (Widget& widget : widgets) {
        if (std::optional<dbus::Pending> question = ask(widget)) asked.emplace_back(&widget, std::move(*question));
    }
    for (auto& [widget, question] : asked) use(*widget, question.get());
}

using Question = std::optional<dbus::Pending>;

std::optional<dbus::Object> label_among(const dbus::Message& relations) {
    relations.enter();
    for (; relations.enter(); relations.leave()) {
        if (relations.number() == labelled_by && relations.enter()) return relations.object();
    }
    return std::nullopt;
}

void name_by_labels(dbus::Bus& bus, std::vector<Widget>& widgets) {
    std::vector<std::pair<Widget*, dbus::Pending>> names;
    ask_each(
        widgets,
        [&](const Widget& widget) -> Question {
            const bool is_text = widget.role == Role::label || widget.role == Role::item;
            if (!widget.name.empty() || is_text || widget.container != Container::none) return std::nullopt;
            return bus.call(object_of(widget), accessible_interface, "GetRelationSet");
        },
        [&](Widget& widget, const dbus::Message& relations) {
            if (const auto label = label_among(relations))
                names.emplace_back(&widget, bus.property(*label, accessible_interface, "Name"));
        });
    for (auto& [widget, name] : names) {
        widget->name = name.get().text();
        if (is_class_name(widget->name)) widget->name.clear();
    }
}

/// A button with only an icon goes by its tool tip, which toolkits give as its description.
void name_by_tool_tips(dbus::Bus& bus, std::vector<Widget>& widgets) {
    ask_each(
        widgets,
        [&](const Widget& widget) -> Question {
            const bool is_button =
                widget.role == Role::button || widget.role == Role::radio || widget.role == Role::tab;
            if (!widget.name.empty() || !is_button) return std::nullopt;
            return bus.property(object_of(widget), accessible_interface, "Description");
        },
        [](Widget& widget, const dbus::Message& description) {
            const std::string tip = description.text();
            widget.name = tip.substr(0, tip.find('\n'));
        });
}

/// GTK 4.8 calls a masked field plain and gives its text away, but asked for a single character it gives the mask.
void find_masked_fields(dbus::Bus& bus, std::vector<Widget>& widgets) {
    ask_each(
        widgets,
        [&](const Widget& widget) -> Question {
            if (widget.role != Role::text || widget.value.empty()) return std::nullopt;
            return bus.call(object_of(widget), text_interface, "GetStringAtOffset", "iu", 0, by_character);
        },
        [](Widget& widget, const dbus::Message& first) {
            const std::string shown = first.text();
            constexpr std::array masks{"●", "•", "*", "∙", "✱", "·"};
            widget.password = std::ranges::count(masks, shown) > 0 && !widget.value.starts_with(shown);
            if (widget.password) widget.value.clear();
        });
}

/// The values of fields and of a spreadsheet's cells, and the text of labels and items that have no name.
void read_texts(dbus::Bus& bus, std::vector<Widget>& widgets) {
    std::vector<std::pair<Widget*, dbus::Pending>> counts;
    ask_each(
        widgets,
        [&](const Widget& widget) -> Question {
            const bool unnamed = widget.name.empty() && (widget.role == Role::label || widget.role == Role::item);
            if (widget.password || (widget.role != Role::text && !unnamed)) return std::nullopt;
            return bus.call(object_of(widget), accessible_interface, "GetInterfaces");
        },
        [&](Widget& widget, const dbus::Message& interfaces) {
            if (offers(interfaces, text_interface))
                counts.emplace_back(&widget, bus.property(object_of(widget), text_interface, "CharacterCount"));
        });
    std::vector<std::pair<std::string*, dbus::Pending>> texts;
    for (auto& [widget, count] : counts) {
        const auto length = static_cast<int32_t>(std::min<int64_t>(count.get().number().value_or(0), longest_value));
        if (length <= 0) continue;
        texts.emplace_back(widget->role == Role::text ? &widget->value : &widget->name,
                           bus.call(object_of(*widget), text_interface, "GetText", "ii", 0, length));
    }
    for (Widget& widget : widgets) {
        if (widget.addressed)
            texts.emplace_back(&widget.value, bus.call(object_of(widget), text_interface, "GetText", "ii", 0, -1));
    }
    for (auto& [place, answer] : texts) *place = answer.get().text();
}

}  // namespace

std::vector<Widget> describe(const Program& program, const Node& root, const Fit& fit, Size window) {
    std::vector<Widget> widgets = Collector(program, fit, window).run(root);
    name_by_labels(program.bus, widgets);
    name_by_tool_tips(program.bus, widgets);
    read_texts(program.bus, widgets);
    if (program.gtk4) find_masked_fields(program.bus, widgets);
    return widgets;
}

dbus::Object object_of(const Widget& widget) {
    const size_t slash = std::min(widget.handle.find('/'), widget.handle.size());
    return {widget.handle.substr(0, slash), widget.handle.substr(slash)};
}

}  // namespace stillclick::atspi
