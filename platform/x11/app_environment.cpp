#include "platform/x11/app_environment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace stillclick::x11 {
namespace {

void set(Environment& environment, const Environment& values) {
    for (const auto& [name, value] : values) environment[name] = value;
}

bool ties_to_desktop(std::string_view name) {
    constexpr std::array starts{"AT_SPI_BUS",
                                "DBUS_SESSION_",
                                "DBUS_STARTER_",
                                "DESKTOP_",
                                "GDK_DPI_SCALE",
                                "GDK_SCALE",
                                "GNOME_",
                                "GTK_MODULES",
                                "GTK3_MODULES",
                                "IBUS_",
                                "KDE_",
                                "LANGUAGE",
                                "LC_",
                                "QT_AUTO_SCREEN_",
                                "QT_FONT_DPI",
                                "QT_QPA_PLATFORMTHEME",
                                "QT_SCALE_",
                                "QT_SCREEN_SCALE_",
                                "SESSION_MANAGER",
                                "SWAYSOCK",
                                "XCURSOR_",
                                "XDG_ACTIVATION_",
                                "XDG_CURRENT_DESKTOP",
                                "XDG_MENU_",
                                "XDG_SESSION_"};
    return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

/// Java speaks AT-SPI only through a wrapper, and does not start if it is told of one that it cannot load.
void turn_on_java_accessibility(Environment& environment) {
    constexpr std::string_view jar = "/usr/share/java/java-atk-wrapper.jar";
    constexpr std::string_view technology = "-Djavax.accessibility.assistive_technologies=";
    const std::string options = value_of(environment, "JAVA_TOOL_OPTIONS");
    if (!std::filesystem::exists(jar) || !std::filesystem::exists(JAVA_NATIVE_FOLDER "/libatk-wrapper.so")) return;
    environment["JAVA_TOOL_OPTIONS"] =
        fmt::format("{} -Xbootclasspath/a:{} -Dsun.boot.library.path={} {}org.GNOME.Accessibility.AtkWrapper", options,
                    jar, JAVA_NATIVE_FOLDER, technology);
}

}  // namespace

Environment isolated(Environment environment, const std::filesystem::path& folder) {
    std::erase_if(environment, [](const auto& variable) { return ties_to_desktop(variable.first); });
    const std::filesystem::path home = folder / "home";
    const Environment folders{{"HOME", home},
                              {"XDG_CONFIG_HOME", home / ".config"},
                              {"XDG_CACHE_HOME", home / ".cache"},
                              {"XDG_DATA_HOME", home / ".local/share"},
                              {"XDG_STATE_HOME", home / ".local/state"},
                              {"XDG_RUNTIME_DIR", folder / "run"},
                              {"TMPDIR", folder / "tmp"}};
    for (const auto& [name, path] : folders) {
        std::filesystem::create_directories(path);
        std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    }
    set(environment, folders);
    // One locale for everybody, so that what is recorded at a desk reads the same on a build server.
    set(environment, {{"LANG", "C.UTF-8"}, {"GIO_USE_VFS", "local"}, {"GTK_USE_PORTAL", "0"}});
    return environment;
}

void set_toolkit_options(Environment& environment, double scale) {
    for (const char* name : {"WAYLAND_DISPLAY", "WAYLAND_SOCKET", "NO_AT_BRIDGE", "GTK_A11Y"}) environment.erase(name);
    turn_on_java_accessibility(environment);
    set(environment, {{"XDG_SESSION_TYPE", "x11"},
                      {"GDK_BACKEND", "x11"},
                      {"QT_QPA_PLATFORM", "xcb"},
                      {"ACCESSIBILITY_ENABLED", "1"},
                      {"GNOME_ACCESSIBILITY", "1"},
                      {"QT_ACCESSIBILITY", "1"},
                      {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"}});
    if (scale == 1) return;
    // GTK scales by whole numbers, and its text by the rest.
    const int whole = std::max(1, static_cast<int>(scale));
    set(environment, {{"GDK_SCALE", std::to_string(whole)},
                      {"GDK_DPI_SCALE", fmt::format("{}", scale / whole)},
                      {"QT_SCALE_FACTOR", fmt::format("{}", scale)},
                      {"QT_FONT_DPI", "96"}});
}

void turn_off_input_methods(Environment& environment) {
    for (const char* name : {"CLUTTER_IM_MODULE", "GLFW_IM_MODULE", "QT_IM_MODULES", "SDL_IM_MODULE"})
        environment.erase(name);
    set(environment,
        {{"GTK_IM_MODULE", "gtk-im-context-simple"}, {"QT_IM_MODULE", "compose"}, {"XMODIFIERS", "@im=none"}});
}

}  // namespace stillclick::x11
