#include "platform/x11/tap_buses.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <utility>

#include "base/log.hpp"

namespace stillclick::x11 {
namespace {

constexpr std::string_view fcitx_context = "org.fcitx.Fcitx.InputContext1";
constexpr std::string_view ibus_context = "org.freedesktop.IBus.InputContext";
constexpr std::string_view ibus_engine = "org.freedesktop.IBus.Engine";
constexpr uint32_t ibus_release = 1U << 30;
constexpr uint32_t ibus_code_offset = 8;
constexpr Duration time_to_connect = 2s;
enum BatchItem { batched_text = 0, batched_key = 2 };

std::string_view view(const char* text) { return text ? text : ""; }

std::vector<std::filesystem::path> ibus_address_files(const Environment& environment, const std::string& display) {
    if (std::string file = value_of(environment, "IBUS_ADDRESS_FILE"); !file.empty()) return {file};
    std::string config = value_of(environment, "XDG_CONFIG_HOME");
    if (config.empty()) config = value_of(environment, "HOME") + "/.config";
    // A file is named after the machine, the display's host and its number.
    const size_t colon = display.rfind(':');
    const std::string ending = fmt::format("-{}-{}", colon == 0 ? "unix" : display.substr(0, colon),
                                           display.substr(colon + 1, display.find('.', colon) - colon - 1));
    std::vector<std::filesystem::path> files;
    std::error_code missing;
    for (const auto& file : std::filesystem::directory_iterator(config + "/ibus/bus", missing)) {
        if (file.path().string().ends_with(ending)) files.push_back(file.path());
    }
    return files;
}

std::vector<std::string> ibus_addresses(const Environment& environment, const std::string& display) {
    if (std::string address = value_of(environment, "IBUS_ADDRESS"); !address.empty()) return {address};
    constexpr std::string_view key = "IBUS_ADDRESS=";
    std::vector<std::string> addresses;
    for (const auto& path : ibus_address_files(environment, display)) {
        std::ifstream file(path);
        for (std::string line; std::getline(file, line);) {
            // Fcitx stands in for IBus by such a file too, with the address of the session bus.
            if (line.starts_with(key) && line.find("fcitx_random_string") == std::string::npos) {
                addresses.push_back(line.substr(key.size()));
            }
        }
    }
    return addresses;
}

/// From an IBusText: a variant that holds a class name, attachments and then the text.
std::string ibus_text(const dbus::Message& message) {
    if (!message.enter() || !message.enter()) return {};
    message.skip("sa{sv}");
    std::string text = message.text();
    message.leave();
    message.leave();
    return text;
}

}  // namespace

BusListener::BusListener(Environment environment, std::string display, const RecordStream& stream, EventQueue& queue)
    : environment_(std::move(environment)), display_(std::move(display)), stream_(stream), queue_(queue) {}

void BusListener::find_input_methods() {
    for (auto* bus : {&session_, &fcitx_, &ibus_}) {
        if (*bus && !(*bus)->is_open()) bus->reset();
    }
    if (!ibus_) find_ibus();
    try {
        find_fcitx();
    } catch (const dbus::NoAnswer& error) {
        log::debug("looking for Fcitx: {}", error.what());
    }
}

void BusListener::find_ibus() {
    for (const std::string& address : ibus_addresses(environment_, display_)) {
        try {
            dbus::Bus bus(address, true);
            bus.set_deadline(std::chrono::steady_clock::now() + time_to_connect);
            // What goes to and from the engine is the same whichever way, of several, the toolkit talks to IBus.
            for (const std::string& rule : {fmt::format("interface='{}'", ibus_engine),
                                            fmt::format("interface='{}',member='CommitText'", ibus_context),
                                            std::string("type='method_return'")}) {
                bus.call(dbus::daemon, dbus::daemon.owner.c_str(), "AddMatch", "s", ("eavesdrop=true," + rule).c_str())
                    .get();
            }
            ibus_ = std::move(bus);
            return;
        } catch (const dbus::NoAnswer&) {
            continue;  // The file was left by a daemon that has ended.
        }
    }
}

void BusListener::find_fcitx() {
    const std::string address = value_of(environment_, "DBUS_SESSION_BUS_ADDRESS");
    if (address.empty()) return;
    const Instant deadline = std::chrono::steady_clock::now() + time_to_connect;
    if (!session_) session_.emplace(address);
    session_->set_deadline(deadline);
    if (session_->call(dbus::daemon, dbus::daemon.owner.c_str(), "NameHasOwner", "s", "org.fcitx.Fcitx5")
            .get()
            .number() != 1) {
        fcitx_.reset();
    } else if (!fcitx_) {
        dbus::Bus bus(address, true);
        bus.set_deadline(deadline);
        const auto replies = [](const char* from) { return fmt::format("type='method_return',sender='{}'", from); };
        const auto about = [](std::string_view interface) { return fmt::format("interface='{}'", interface); };
        constexpr int rule_count = 6;
        bus.call(dbus::daemon, "org.freedesktop.DBus.Monitoring", "BecomeMonitor", "asu", rule_count,
                 about(fcitx_context).c_str(), about(ibus_context).c_str(), replies("org.fcitx.Fcitx5").c_str(),
                 replies("org.freedesktop.portal.Fcitx").c_str(), replies("org.freedesktop.IBus").c_str(),
                 replies("org.freedesktop.portal.IBus").c_str(), 0)
            .get();
        fcitx_ = std::move(bus);
    }
}

std::vector<int> BusListener::descriptors() const {
    std::vector<int> descriptors;
    for (const auto* bus : {&fcitx_, &ibus_}) {
        if (*bus && (*bus)->is_open()) descriptors.push_back((*bus)->descriptor());
    }
    return descriptors;
}

bool BusListener::receive() {
    for (auto* bus : {&fcitx_, &ibus_}) {
        if (!*bus) continue;
        while (dbus::Message message = (*bus)->next()) received_.push_back(std::move(message));
    }
    return !received_.empty();
}

void BusListener::interpret() {
    for (const dbus::Message& message : std::exchange(received_, {})) {
        const std::string_view interface = view(sd_bus_message_get_interface(message.get()));
        const std::string_view member = view(sd_bus_message_get_member(message.get()));
        if (member.empty()) {
            hear_reply(message);
        } else if (interface == fcitx_context) {
            hear_fcitx(message, member);
        } else if (interface == ibus_context || interface == ibus_engine) {
            hear_ibus(message, member);
        }
    }
}

void BusListener::hear_fcitx(const dbus::Message& message, std::string_view member) {
    uint32_t symbol = 0;
    uint32_t code = 0;
    uint32_t state = 0;
    uint32_t stamp = 0;
    int release = 0;
    if (member.starts_with("ProcessKeyEvent") && message.read("uuubu", &symbol, &code, &state, &release, &stamp)) {
        if (release == 0) offer(message, code, stamp == 0 ? std::nullopt : std::optional(stream_.instant_of(stamp)));
    } else if (member == "CommitString") {
        commit(message.text());
    } else if (member == "ForwardKey" && message.read("uub", &symbol, &state, &release) && release == 0) {
        forward(symbol, state);
    }
}

void BusListener::hear_ibus(const dbus::Message& message, std::string_view member) {
    uint32_t symbol = 0;
    uint32_t code = 0;
    uint32_t state = 0;
    if (member == "ProcessKeyEvent" || member == "ForwardKeyEvent") {
        if (!message.read("uuu", &symbol, &code, &state) || (state & ibus_release) != 0) return;
        member == "ProcessKeyEvent" ? offer(message, code + ibus_code_offset, std::nullopt) : forward(symbol, state);
    } else if (member == "CommitText") {
        std::string text = ibus_text(message);
        // An engine's text is heard again on its way to the app; that of the emoji panel only then.
        if (view(sd_bus_message_get_interface(message.get())) == ibus_engine) {
            engine_commits_.push_back(text);
        } else if (const auto known = std::ranges::find(engine_commits_, text); known != engine_commits_.end()) {
            engine_commits_.erase(engine_commits_.begin(), known + 1);
            return;
        }
        commit(std::move(text));
    }
}

void BusListener::hear_reply(const dbus::Message& reply) {
    uint64_t serial = 0;
    sd_bus_message_get_reply_cookie(reply.get(), &serial);
    const auto answered = offers_.extract({std::string(view(sd_bus_message_get_destination(reply.get()))), serial});
    if (!answered) return;
    // Newer versions of Fcitx put what the key brought about before the verdict, as a list of kinds with values.
    if (reply.enter()) {
        for (; reply.enter(); reply.leave()) {
            const auto kind = reply.number();
            if (!reply.enter()) continue;
            if (kind == batched_text) commit(reply.text());
            if (kind == batched_key && reply.enter()) {
                hear_fcitx(reply, "ForwardKey");
                reply.leave();
            }
            reply.leave();
        }
        reply.leave();
    }
    queue_.answered(answered.mapped(), reply.number().value_or(0) != 0);
}

void BusListener::offer(const dbus::Message& call, uint32_t code, std::optional<Instant> at) {
    uint64_t serial = 0;
    sd_bus_message_get_cookie(call.get(), &serial);
    offers_[{std::string(view(sd_bus_message_get_sender(call.get()))), serial}] = queue_.offered(code, at);
}

void BusListener::commit(std::string text) { queue_.committed(std::move(text), std::chrono::steady_clock::now()); }

void BusListener::forward(uint32_t symbol, uint32_t state) {
    queue_.forwarded({symbol, modifiers_of(state)}, std::chrono::steady_clock::now());
}

}  // namespace stillclick::x11
