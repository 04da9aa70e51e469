#include "platform/x11/sandbox.hpp"

#include <fmt/core.h>
#include <sys/random.h>

#include <cmath>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "platform/stop.hpp"
#include "platform/x11/app_environment.hpp"
#include "platform/x11/input_method.hpp"
#include "platform/x11/link.hpp"
#include "platform/x11/sandbox_files.hpp"

namespace stillclick::x11 {
namespace {

namespace fs = std::filesystem;

constexpr Duration asking_interval = 20ms;

posix::Limit start_limit() { return {posix::now() + 60s}; }

[[noreturn]] void did_not_start(std::string_view what, posix::Program& program) {
    if (stop_requested()) throw Stopped();
    posix::wait_readable({program.end_descriptor()}, posix::within(1s));
    throw MachineError(
        fmt::format("the sandbox's {} {}\n{}", what, program.ended().value_or("did not start"), program.output()));
}

std::string announcement_of(std::string_view what, posix::Program& program) {
    const auto line = program.announcement(start_limit());
    if (!line) did_not_start(what, program);
    return *line;
}

std::string dpi_at(double scale) { return std::to_string(std::lround(96 * scale)); }

std::string new_cookie() {
    std::string cookie(16, '\0');
    if (getentropy(cookie.data(), cookie.size()) != 0) posix::fail("make a cookie");
    return cookie;
}

/// It starts in the middle, where it would hover over the app and bring up tooltips.
void park_pointer(const DisplayAddress& address, Size screen) {
    const Connection x(address);
    xcb_warp_pointer(x.get(), XCB_NONE, x.root(), 0, 0, 0, 0, screen.width - 1, screen.height - 1);
    x.sync();
}

/// Openbox takes over the screen long before it is ready, and overlooks what comes in between until the next event.
/// So it is asked something until it answers.
void wait_for_window_manager(const DisplayAddress& address, posix::Program& manager) {
    Link link(address);
    bool ready = false;
    link.listen([&](const Event& event) { ready |= event.response_type == XCB_PROPERTY_NOTIFY; });
    for (const posix::Limit limit = start_limit(); !ready;) {
        if (limit.reached() || manager.ended()) did_not_start("window manager", manager);
        link.send_message(link.root(), link.own_window(), link.atom("_NET_REQUEST_FRAME_EXTENTS"));
        link.wait_until([&] { return ready; }, {posix::now() + asking_interval});
    }
}

}  // namespace

std::vector<std::string> accessibility_bus_request() {
    return {"dbus-send", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"};
}

Sandbox::Sandbox(const SessionOptions& options, const Environment& caller)
    : folder_(options.documents), address_{.cookie = new_cookie()} {
    const std::string authority = folder_.write("authority", authority_file(address_.cookie));
    posix::Program& server = start_server(options, caller, authority);

    // The server takes longest to start, so all files are written meanwhile.
    environment_ = isolated(caller, folder_.path());
    set_toolkit_options(environment_, options.screen.scale);
    turn_off_input_methods(environment_);
    environment_["XAUTHORITY"] = authority;
    for (const char* toolkit : {"gtk-3.0", "gtk-4.0"}) {
        folder_.write(fs::path("home/.config") / toolkit / "settings.ini", "[Settings]\ngtk-enable-animations=false\n");
    }
    const fs::path settings = folder_.write("openbox.xml", window_manager_settings(options.recording));
    link_bus_services(environment_, folder_.path() / "services");

    address_.name = environment_["DISPLAY"] = ":" + announcement_of("X server", server);
    park_pointer(address_, options.screen.size);
    if (options.screen.scale != 1 && options.screen.scale < 2) scale_fonts(options.screen.scale);
    if (options.recording && options.visible) copy_layout(caller);
    posix::Program& manager = start({{"openbox", "--sm-disable", "--config-file", settings}, environment_}, "openbox");
    furniture_.push_back(&manager);
    start_bus();
    if (options.recording) start_input_method(caller);
    wait_for_window_manager(address_, manager);
}

Sandbox::~Sandbox() {
    for (posix::Program& program : programs_) program.ask_to_end();
}

bool Sandbox::furnishes(int process) const {
    return std::ranges::any_of(furniture_, [&](posix::Program* program) { return program->owns(process); });
}

posix::Program& Sandbox::start(posix::Launch launch, std::string_view package) {
    launch.hold = folder_.hold();
    try {
        return programs_.emplace_back(launch);
    } catch (const std::system_error& error) {
        throw MachineError(fmt::format("cannot start {} ({}): install the package {}", launch.command.front(),
                                       error.code().message(), package));
    }
}

void Sandbox::finish(const posix::Launch& launch, std::string_view package) {
    posix::Program& program = start(launch, package);
    posix::wait_readable({program.end_descriptor()}, start_limit());
    if (!program.succeeded()) did_not_start(launch.command.front(), program);
}

posix::Program& Sandbox::start_server(const SessionOptions& options, const Environment& caller,
                                      const std::string& authority) {
    const std::string size = fmt::format("{}x{}x24", options.screen.size.width, options.screen.size.height);
    std::vector<std::string> command{"Xvfb", "-screen", "0", size};
    if (options.visible) {
        const std::string desktop = value_of(caller, "DISPLAY");
        if (desktop.empty()) {
            throw MachineError("there is no desktop to show the app on: DISPLAY is not set (Wayland needs Xwayland)");
        }
        const Connection can_be_opened({desktop});
        command = {"Xephyr", "-screen", size, "-title", "stillclick", "-no-host-grab"};
    }

    command.insert(command.end(), {"-displayfd", "3", "-auth", authority, "-nolisten", "tcp", "-noreset", "-dpi",
                                   dpi_at(options.screen.scale), "-s", "0"});
    // It has time to end, since only then does it remove its socket.
    return start({.command = command, .environment = caller, .announces = true, .grace = 5s},
                 options.visible ? "xserver-xephyr" : "xvfb");
}

/// GTK 4 and Chromium take a fraction only from this resource. From 2 on, GTK would multiply it with its own scale.
void Sandbox::scale_fonts(double scale) {
    const Link link(address_);
    link.set_property(link.root(), XCB_ATOM_RESOURCE_MANAGER,
                      Property::text(XCB_ATOM_STRING, "Xft.dpi: " + dpi_at(scale) + "\n"));
    link.sync();
    environment_.erase("GDK_DPI_SCALE");
}

void Sandbox::start_bus() {
    const std::string settings = folder_.write("bus.conf", bus_settings());
    posix::Program& bus =
        start({.command = {"dbus-daemon", "--nofork", "--config-file=" + settings, "--print-address=3"},
               .environment = environment_,
               .announces = true},
              "dbus");
    environment_["DBUS_SESSION_BUS_ADDRESS"] = announcement_of("session bus", bus);
    // Qt does not start the accessibility bus itself, but only looks for it.
    start({accessibility_bus_request(), environment_}, "dbus");
}

void Sandbox::copy_layout(const Environment& caller) {
    const std::string file = folder_.path() / "keymap.xkb";
    finish({{"xkbcomp", "-xkb", caller.at("DISPLAY"), file}, caller}, "x11-xkb-utils");
    finish({{"xkbcomp", file, address_.name}, environment_}, "x11-xkb-utils");
}

void Sandbox::start_input_method(const Environment& caller) {
    const auto method = InputMethodCopy::of(caller, environment_, folder_.path() / "input-method");
    if (!method) return;
    try {
        posix::Program& program = start(method->launch(), method->package());
        furniture_.push_back(&program);
        posix::keep_trying([&] { return program.ended() || method->ready(); }, asking_interval, {posix::now() + 10s});
        if (!method->ready()) did_not_start("input method", program);
        method->advertise(environment_);
    } catch (const MachineError& error) {
        log::warning("recording without an input method: {}", error.what());
    }
}

}  // namespace stillclick::x11
