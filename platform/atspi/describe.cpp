#include "platform/atspi/describe.hpp"

#include <cctype>
#include <map>

namespace stillclick::atspi {
namespace {

/// Of a longer text, only the start is read.
constexpr int64_t longest_value = 10'000;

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

bool is_class_name(std::string_view name) {
    return (name.starts_with("Gtk") || name.starts_with("Adw")) && name.size() > 3 &&
           std::isupper(name[3] & 0x7f) != 0 && name.find(' ') == std::string_view::npos;
}

std::string first_label_in(const Node& node) {
    for (const Node& child : node.children) {
        if (child.opens_popup || child.extent.empty()) continue;
        std::string label = child.kind == Kind::label ? child.name : first_label_in(child);
        if (!label.empty() && !is_class_name(label)) return label;
    }
    return {};
}

std::string name_of(const Program& program, const Node& node, Role role) {
    // Chromium adds a menu entry's shortcut to its name.
    if (role == Role::menu && !program.gtk4)
        return node.name.substr(
            0, std::min({node.name.find(" Ctrl+"), node.name.find(" Alt+"), node.name.find(" Shift+")}));
    if (!program.gtk4) return node.name;
    // GTK 4 joins the names of a button's label, tooltip and shortcut; the label is what the button shows.
    const bool shows_its_name = role != Role::text && role != Role::item && role != Role::slider;
    if (std::string label = first_label_in(node); shows_its_name && !label.empty()) return label;
    return is_class_name(node.name) ? "" : node.name;
}

class Collector {
public:
    Collector(const Program& program, const Fit& fit, Size window)
        : program_(program), fit_(fit), window_({}, window) {}

    std::vector<Widget> run(const Node& root) {
        for (const Node& child : root.children) visit(child, std::nullopt, true);
        for (const size_t index : wrappers_) widgets_[index].handle.clear();
        std::erase_if(widgets_, [](const Widget& widget) { return widget.handle.empty(); });
        return std::move(widgets_);
    }

private:
    /// `owner` is the nearest widget above the node.
    void visit(const Node& node, std::optional<size_t> owner, bool enabled) {
        // GTK 4 does not pass a container's state on to what it holds.
        enabled = (enabled || !program_.gtk4) && (node.is(State::sensitive) || node.is(State::enabled));
        if (auto widget = widget_of(node, enabled); widget && !(owner && only_adorns(*widget, widgets_[*owner]))) {
            if (owner && only_wraps(widgets_[*owner], *widget)) wrappers_.push_back(*owner);
            owner = widgets_.size();
            widgets_.push_back(std::move(*widget));
        }
        if (node.opens_popup) return;
        // GTK 3 puts a notebook's page under its tab.
        if (node.kind == Kind::page_tab && !program_.gtk4) owner.reset();
        for (const Node& child : node.children) visit(child, owner, enabled);
    }

    std::optional<Widget> widget_of(const Node& node, bool enabled) const {
        const auto role = role_of(node);
        if (!role || !program_.shows(node)) return std::nullopt;
        const Rect box = fit_.apply(node.extent & node.clip) & window_;
        std::string name = name_of(program_, node, *role);
        const bool holds_others = *role == Role::item || *role == Role::menu || *role == Role::label;
        if (box.empty() || (name.empty() && holds_others && node.child_count > 0)) return std::nullopt;
        return Widget{.handle = node.object.owner + node.object.path,
                      .role = *role,
                      .name = std::move(name),
                      .box = box,
                      .enabled = enabled,
                      .focused = node.is(State::focused),
                      .checked = node.is(State::checked) || node.is(State::pressed),
                      .password = node.kind == Kind::password_text};
    }

    /// Such as a button's own label or icon, which would pass for its twin.
    static bool only_adorns(const Widget& inner, const Widget& outer) {
        if (inner.role == Role::area) return outer.role == Role::button || outer.role == Role::menu;
        if (inner.role == Role::button && outer.role == Role::combobox) return inner.name.empty();
        return inner.role == Role::label && (inner.name == outer.name || outer.role == Role::text);
    }

    /// Such as a cell that is named after the button in it.
    static bool only_wraps(const Widget& outer, const Widget& inner) {
        return inner.name == outer.name && (outer.role == inner.role || outer.role == Role::item);
    }

    const Program& program_;
    const Fit& fit_;
    Rect window_;
    std::vector<Widget> widgets_;
    std::vector<size_t> wrappers_;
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
            if (!widget.name.empty() || widget.role == Role::label || widget.role == Role::item) return std::nullopt;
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

/// The values of fields, and the text of labels and items that have no name.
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
        const auto length = static_cast<int32_t>(std::min(count.get().number().value_or(0), longest_value));
        if (length <= 0) continue;
        texts.emplace_back(widget->role == Role::text ? &widget->value : &widget->name,
                           bus.call(object_of(*widget), text_interface, "GetText", "ii", 0, length));
    }
    for (auto& [place, answer] : texts) *place = answer.get().text();
}

}  // namespace

std::vector<Widget> describe(const Program& program, const Node& root, const Fit& fit, Size window) {
    std::vector<Widget> widgets = Collector(program, fit, window).run(root);
    name_by_labels(program.bus, widgets);
    read_texts(program.bus, widgets);
    if (program.gtk4) find_masked_fields(program.bus, widgets);
    std::erase_if(widgets, [](const Widget& widget) {
        return widget.name.empty() && (widget.role == Role::label || widget.role == Role::item);
    });
    return widgets;
}

dbus::Object object_of(const Widget& widget) {
    const size_t slash = std::min(widget.handle.find('/'), widget.handle.size());
    return {widget.handle.substr(0, slash), widget.handle.substr(slash)};
}

}  // namespace stillclick::atspi
