#include "platform/x11/input_method.hpp"

#include "base/text.hpp"
#include "platform/dbus/bus.hpp"
#include "platform/posix/program.hpp"

namespace stillclick::x11 {
namespace {

namespace fs = std::filesystem;

constexpr Duration time_to_answer = 2s;
constexpr int fcitx_is_on = 2;
/// An engine of IBus that passes keys on as they are.
constexpr const char* plain_engine = "xkb:us::eng";

const dbus::Object ibus{"org.freedesktop.IBus", "/org/freedesktop/IBus"};

/// What the command prints; empty if it fails.
std::string output_of(std::vector<std::string> command, const Environment& environment) {
    try {
        posix::Program program({std::move(command), environment});
        posix::wait_readable({program.end_descriptor()}, posix::within(time_to_answer));
        return program.succeeded() ? normalised(program.output()) : std::string();
    } catch (const std::system_error&) {
        return {};
    }
}

/// The engine that IBus is using, if that is more than a keyboard layout.
std::string current_ibus_engine(const Environment& environment) {
    const std::string engine = output_of({"ibus", "engine"}, environment);
    return engine.starts_with("xkb:") ? std::string() : engine;
}

template <class Ask>
dbus::Message ask_on(const std::string& address, Ask ask) {
    try {
        dbus::Bus bus(address);
        bus.set_deadline(posix::now() + time_to_answer);
        return ask(bus);
    } catch (const dbus::NoAnswer&) {
        return dbus::Message();
    }
}

dbus::Message tell_fcitx(const Environment& environment, const char* method) {
    return ask_on(value_of(environment, "DBUS_SESSION_BUS_ADDRESS"), [&](dbus::Bus& bus) {
        // A call by its well-known name would start it.
        const std::string owner =
            bus.call(dbus::daemon, "org.freedesktop.DBus", "GetNameOwner", "s", "org.fcitx.Fcitx5").get().text();
        if (owner.empty()) return dbus::Message();
        return bus.call({owner, "/controller"}, "org.fcitx.Fcitx.Controller1", method).get();
    });
}

bool set_ibus_engine(const std::string& address, const std::string& engine) {
    return static_cast<bool>(ask_on(address, [&](dbus::Bus& bus) {
        return bus.call(ibus, ibus.owner.c_str(), "SetGlobalEngine", "s", engine.c_str()).get();
    }));
}

bool names(const Environment& environment, std::string_view method) {
    return std::ranges::any_of(std::array{"XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE"}, [&](const char* variable) {
        return value_of(environment, variable).find(method) != std::string::npos;
    });
}

/// Copies what there is of the input methods' settings and dictionaries, so that the person's own are never written.
void copy_settings(const Environment& person, const fs::path& folder, Environment& copy) {
    for (const auto& [variable, usual] : {std::pair{"XDG_CONFIG_HOME", ".config"}, {"XDG_DATA_HOME", ".local/share"}}) {
        const std::string given = value_of(person, variable);
        const fs::path from = given.empty() ? fs::path(value_of(person, "HOME")) / usual : fs::path(given);
        const fs::path to = folder / usual;
        fs::create_directories(to / "ibus");
        for (const char* part : {"fcitx5", "dconf", "ibus/rime"}) {
            std::error_code absent;
            fs::copy(from / part, to / part, fs::copy_options::recursive, absent);
        }
        copy[variable] = to;
    }
}

}  // namespace

std::optional<InputMethodCopy> InputMethodCopy::of(const Environment& person, const Environment& sandbox,
                                                   const fs::path& folder) {
    InputMethodCopy copy;
    copy.launch_.environment = sandbox;
    if (names(person, "fcitx")) {
        copy.name_ = "fcitx5";
        copy.launch_.command = {"fcitx5"};
    } else if (names(person, "ibus")) {
        copy.name_ = "ibus";
        copy.engine_ = current_ibus_engine(person);
        // GNOME names IBus for everybody, and keeps the layout apart from it. IBus alone would reset that layout.
        if (copy.engine_.empty() && value_of(person, "XDG_CURRENT_DESKTOP").find("GNOME") != std::string::npos) {
            return std::nullopt;
        }
        const std::string address = "unix:path=" + (folder / "socket").string();
        copy.launch_.command = {"ibus-daemon", "--xim", "--emoji-extension=disable", "--address=" + address};
        copy.launch_.environment["IBUS_ADDRESS"] = address;
    } else {
        return std::nullopt;
    }
    copy_settings(person, folder, copy.launch_.environment);
    copy.advertise(copy.launch_.environment);
    return copy;
}

bool InputMethodCopy::ready() const {
    if (name_ == "fcitx5") return static_cast<bool>(tell_fcitx(launch_.environment, "State"));
    // Its panel chooses an engine as it starts, which would undo an earlier choice.
    const std::string& address = launch_.environment.at("IBUS_ADDRESS");
    return ask_on(address,
                  [](dbus::Bus& bus) { return bus.property(ibus, ibus.owner.c_str(), "GlobalEngine").get(); }) &&
           (engine_.empty() || set_ibus_engine(address, engine_));
}

void InputMethodCopy::advertise(Environment& environment) const {
    const std::string module = name_ == "fcitx5" ? "fcitx" : "ibus";
    environment["GTK_IM_MODULE"] = environment["QT_IM_MODULE"] = module;
    environment["XMODIFIERS"] = "@im=" + module;
    if (name_ == "ibus") environment["IBUS_ADDRESS"] = launch_.environment.at("IBUS_ADDRESS");
}

void InputMethodPause::ensure() {
    if (tell_fcitx(environment_, "State").number() == fcitx_is_on) {
        tell_fcitx(environment_, "Deactivate");
        fcitx_was_on_ = true;
    }
    if (ibus_engine_) return;
    ibus_engine_ = current_ibus_engine(environment_);
    if (ibus_engine_->empty()) return;
    ibus_address_ = output_of({"ibus", "address"}, environment_);
    set_ibus_engine(ibus_address_, plain_engine);
}

InputMethodPause::~InputMethodPause() {
    if (fcitx_was_on_) tell_fcitx(environment_, "Activate");
    if (!ibus_address_.empty()) set_ibus_engine(ibus_address_, *ibus_engine_);
}

}  // namespace stillclick::x11
