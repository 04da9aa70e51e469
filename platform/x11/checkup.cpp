#include "platform/checkup.hpp"

#include <fmt/format.h>

#include <sstream>

#include "base/errors.hpp"
#include "platform/external.hpp"
#include "platform/x11/connection.hpp"
#include "platform/x11/sandbox.hpp"

namespace stillclick {
namespace x11 {
namespace {

using Packages = std::vector<std::pair<std::string, std::string>>;  ///< each program with its package

bool is_installed(const std::string& program, const Environment& environment) {
    std::istringstream folders(value_of(environment, "PATH"));
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0) return true;
    }
    return false;
}

Ability programs_for(const std::string& name, bool essential, const Packages& packages,
                     const Environment& environment) {
    std::vector<std::string> all;
    std::vector<std::string> missing;
    std::vector<std::string> wanted;
    for (const auto& [program, package] : packages) {
        all.push_back(program);
        if (is_installed(program, environment)) continue;
        missing.push_back(program);
        wanted.push_back(package);
    }
    if (missing.empty()) return {name, true, essential, fmt::format("{}", fmt::join(all, ", "))};
    return {name, false, essential, fmt::format("not found: {}", fmt::join(missing, ", ")),
            install_command(fmt::format("{}", fmt::join(wanted, " ")))};
}

Ability extensions_of(const std::string& name, bool essential, const DisplayAddress& address) {
    const std::vector<std::string> needed{"DAMAGE",          "RECORD",    "SHAPE", "X-Resource",
                                          "XInputExtension", "XKEYBOARD", "XTEST"};
    const Connection x(address);
    std::vector<std::string> missing;
    for (const std::string& extension : needed) {
        const auto found =
            x.reply(xcb_query_extension_reply, xcb_query_extension(x.get(), extension.size(), extension.data()));
        if (!found || found->present == 0) missing.push_back(extension);
    }
    if (missing.empty()) return {name, true, essential, fmt::format("{}", fmt::join(needed, ", "))};
    return {name, false, essential,
            fmt::format("the X server lacks {0}; start it with +extension {1}", fmt::join(missing, ", "),
                        fmt::join(missing, " +extension "))};
}

Ability accessibility_in(const Sandbox& sandbox) {
    if (run_external({accessibility_bus_request(), sandbox.environment()}).succeeded()) {
        return {"accessibility", true, false, "AT-SPI"};
    }
    return {"accessibility", false, false, "no AT-SPI bus, so targets are found by pixels and OCR alone",
            install_command("at-spi2-core")};
}

std::vector<Ability> sandbox_abilities(const Environment& environment) try {
    const Ability programs =
        programs_for("sandbox", true, {{"Xvfb", "xvfb"}, {"openbox", "openbox"}, {"dbus-daemon", "dbus"}}, environment);
    if (!programs.present) return {programs};
    const Sandbox sandbox({}, environment);
    return {programs, extensions_of("extensions", true, sandbox.address()), accessibility_in(sandbox)};
} catch (const MachineError& error) {
    return {{"sandbox", false, true, error.what()}};
}

std::vector<Ability> desktop_abilities(const Environment& environment) try {
    const std::string display = value_of(environment, "DISPLAY");
    if (display.empty()) {
        const bool is_wayland = environment.contains("WAYLAND_DISPLAY");
        return {{"display", false, false, "DISPLAY is not set; only record, --headed and --attach need it",
                 is_wayland ? install_command("xwayland") : ""}};
    }
    return {{"display", true, false, display}, extensions_of("its extensions", false, {display})};
} catch (const MachineError& error) {
    return {{"display", false, false, std::string(error.what()) + "; check DISPLAY and XAUTHORITY"}};
}

}  // namespace
}  // namespace x11

std::string install_command(std::string_view packages) { return fmt::format("sudo apt-get install {}", packages); }

std::vector<Ability> examine_platform() {
    const Environment environment = current_environment();
    std::vector<Ability> abilities = x11::sandbox_abilities(environment);
    for (Ability& ability : x11::desktop_abilities(environment)) abilities.push_back(std::move(ability));
    abilities.push_back(x11::programs_for("visible sandbox", false,
                                          {{"Xephyr", "xserver-xephyr"}, {"xkbcomp", "x11-xkb-utils"}}, environment));
    return abilities;
}

}  // namespace stillclick
