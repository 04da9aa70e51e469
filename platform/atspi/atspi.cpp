#include "platform/atspi/atspi.hpp"

#include <map>

#include "base/log.hpp"
#include "platform/atspi/describe.hpp"

namespace stillclick {
namespace atspi {
namespace {

/// The largest error of a fit that still identifies a window without the help of its title.
constexpr double worst_fit = 0.45;

struct Match {
    Node* root;
    Fit fit;
};

/// The extent of a pop-up. A menu's own extent may be that of its title, so then its entries tell.
Extent popup_extent(const Node& opener, const Node& parent) {
    if (opener.name == "GtkPopoverContent") return parent.extent;
    Extent entries;
    for (const Node& child : opener.children) entries |= child.extent;
    return opener.kind == Kind::menu && (entries & opener.extent).area() < entries.area() * 0.5 ? entries
                                                                                                : opener.extent;
}

void add_popups(const Program& program, Node& parent, const Window& window, std::vector<Match>& matches) {
    for (Node& node : parent.children) {
        if (node.opens_popup && !node.children.empty()) {
            matches.push_back({&node, fit(popup_extent(node, parent), !program.gtk4, window)});
        }
        add_popups(program, node, window, matches);
    }
}

/// The nodes that may stand for the window, likeliest first.
std::vector<Match> matches_for(const Program& program, std::vector<Node>& tops, const Window& window) {
    const bool popup = window.kind == WindowKind::popup;
    std::vector<Match> matches;
    for (Node& top : tops) {
        matches.push_back({&top, fit(top.extent, !program.gtk4, window)});
        if (!popup) continue;
        // Most toolkits keep a menu in the tree of the window that opened it.
        read_descendants(program, top, true);
        add_popups(program, top, window, matches);
    }
    const auto titled = [&](const Match& match) {
        return !popup && !window.title.empty() && match.root->name == window.title;
    };
    const bool by_title = std::ranges::any_of(matches, titled);
    std::erase_if(matches, [&](const Match& match) { return by_title ? !titled(match) : match.fit.error > worst_fit; });
    std::ranges::sort(matches, {}, [](const Match& match) { return match.fit.error; });
    // Windows that agree in title, size and place cannot be told apart, and the wrong one's tree would mislead.
    if (!popup && matches.size() > 1 && matches[0].fit.error == matches[1].fit.error) return {};
    if (!popup && !matches.empty()) {
        matches.resize(1);
        read_descendants(program, *matches.front().root, false);
        // Swing misplaces a dialog, though not what is in it.
        for (const Node& child : matches.front().root->children) {
            const Fit inner = fit(child.extent, !program.gtk4, window);
            if (inner.error == 0 && matches.front().fit.error > 0 && !program.gtk4) matches.front().fit = inner;
        }
    }
    return matches;
}

std::vector<Widget> widgets_of(dbus::Bus& bus, const dbus::Object& root, const Window& window) {
    // GTK 3 calls itself "gtk".
    const Program program{bus, bus.property(root, application_interface, "ToolkitName").get().text() == "GTK"};
    std::vector<Node> tops = read_windows(program, root);
    // Chromium and Electron build their trees once somebody has asked this.
    for (const Node& top : tops) bus.call(top.object, accessible_interface, "GetAttributes").get();
    for (const Match& match : matches_for(program, tops, window)) {
        std::vector<Widget> widgets = describe(program, *match.root, match.fit, window.box.size());
        if (std::ranges::count(widgets, Container::none, &Widget::container) > 0) return widgets;
    }
    return {};
}

bool succeeds(dbus::Pending call) { return call.get().number().value_or(0) != 0; }

/// The action that a click stands for, by the names that the toolkits give it.
std::optional<int> click_action(dbus::Bus& bus, const dbus::Object& object, Role role) {
    if (!offers(bus.call(object, accessible_interface, "GetInterfaces").get(), action_interface)) return std::nullopt;
    constexpr int64_t most_actions = 16;
    const int64_t count =
        std::min(bus.property(object, action_interface, "NActions").get().number().value_or(0), most_actions);
    std::vector<std::string> names;
    names.reserve(most_actions);
    for (int i = 0; i < count; ++i) names.push_back(bus.call(object, action_interface, "GetName", "i", i).get().text());
    std::vector<std::string_view> wanted{"click", "Click",   "press",  "Press", "toggle", "Toggle",
                                         "check", "uncheck", "select", "jump",  "open",   "ShowMenu"};
    // To activate a field or a row is to press Enter in it, which is more than a click does.
    if (role != Role::text && role != Role::item) wanted.emplace_back("activate");
    for (const std::string_view name : wanted) {
        const auto found = std::ranges::find(names, name);
        if (found != names.end()) return static_cast<int>(found - names.begin());
    }
    return std::nullopt;
}

bool click(dbus::Bus& bus, const Widget& widget) {
    const dbus::Object object = object_of(widget);
    if (widget.role == Role::text) return succeeds(bus.call(object, component_interface, "GrabFocus"));
    if (const auto index = click_action(bus, object, widget.role)) {
        return succeeds(bus.call(object, action_interface, "DoAction", "i", *index));
    }
    if (widget.role != Role::tab && widget.role != Role::item) return false;
    const auto parent = bus.property(object, accessible_interface, "Parent").get().object();
    const auto index = bus.call(object, accessible_interface, "GetIndexInParent").get().number();
    return parent && index &&
           succeeds(bus.call(*parent, selection_interface, "SelectChild", "i", static_cast<int32_t>(*index)));
}

class Trees : public Widgets {
public:
    explicit Trees(std::string session_bus_address) : session_bus_address_(std::move(session_bus_address)) {}

    std::vector<Widget> in(const Window& window, Instant deadline) override {
        return attempt(deadline, [&](dbus::Bus& bus) {
            for (const dbus::Object& root : roots_of(window.process)) {
                std::vector<Widget> widgets = widgets_of(bus, root, window);
                if (!widgets.empty()) return widgets;
            }
            return std::vector<Widget>();
        });
    }

    bool invoke(const Widget& widget, Instant deadline) override {
        return attempt(deadline, [&](dbus::Bus& bus) { return click(bus, widget); });
    }

    bool set_text(const Widget& widget, const std::string& value, Instant deadline) override {
        return attempt(deadline, [&](dbus::Bus& bus) {
            return succeeds(
                bus.call(object_of(widget), editable_text_interface, "SetTextContents", "s", value.c_str()));
        });
    }

private:
    template <class Work>
    std::invoke_result_t<Work, dbus::Bus&> attempt(Instant deadline, const Work& work) {
        try {
            if (!bus_ || !bus_->is_open()) connect(deadline);
            bus_->set_deadline(deadline);
            return work(*bus_);
        } catch (const dbus::NoAnswer& error) {
            log::debug("accessibility: {}", error.what());
            return {};
        }
    }

    void connect(Instant deadline) {
        dbus::Bus session(session_bus_address_);
        session.set_deadline(deadline);
        processes_.clear();
        bus_.emplace(session.call({"org.a11y.Bus", "/org/a11y/bus"}, "org.a11y.Bus", "GetAddress").get().text());
    }

    /// Only the bus is asked, so another program that hangs holds nothing up.
    std::vector<dbus::Object> roots_of(int process) {
        const dbus::Object registry{"org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"};
        const dbus::Message programs = bus_->call(registry, accessible_interface, "GetChildren").get();
        programs.enter();
        std::vector<dbus::Object> roots;
        while (auto root = programs.object()) {
            if (!processes_.contains(root->owner)) {
                dbus::Pending answer = bus_->call(dbus::daemon, dbus::daemon.owner.c_str(),
                                                  "GetConnectionUnixProcessID", "s", root->owner.c_str());
                processes_.emplace(root->owner, answer.get().number().value_or(-1));
            }
            if (processes_[root->owner] == process) roots.push_back(std::move(*root));
        }
        return roots;
    }

    std::string session_bus_address_;
    std::optional<dbus::Bus> bus_;
    std::map<std::string, int64_t> processes_;  ///< by bus name, which is never used twice
};

}  // namespace
}  // namespace atspi

std::unique_ptr<Widgets> open_atspi(std::string session_bus_address) {
    return std::make_unique<atspi::Trees>(std::move(session_bus_address));
}

}  // namespace stillclick
