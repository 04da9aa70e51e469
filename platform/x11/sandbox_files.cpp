#include "platform/x11/sandbox_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace stillclick::x11 {
namespace {

namespace fs = std::filesystem;

bool unwanted_service(const std::string& name) {
    constexpr std::array parts{".portal.", ".vfs.",    ".systemd1",      ".Tracker", ".LocalSearch", ".secrets",
                               ".keyring", ".kwallet", ".Notifications", ".IBus",    ".Fcitx"};
    return std::ranges::any_of(parts, [&](const char* part) { return name.find(part) != std::string::npos; });
}

std::string binding(std::string_view context, std::string_view gesture, std::string_view actions) {
    return fmt::format(R"(<context name="{}"><mousebind button="Left" action="{}">{}</mousebind></context>)", context,
                       gesture, actions);
}

}  // namespace

std::string authority_file(const std::string& cookie) {
    // Any family; then address, display, scheme and data, each after its length in two bytes.
    std::string entry = "\xff\xff";
    for (const std::string& field : {std::string(), std::string(), std::string("MIT-MAGIC-COOKIE-1"), cookie}) {
        entry += {'\0', static_cast<char>(field.size())};
        entry += field;
    }
    return entry;
}

std::string window_manager_settings(bool for_person) {
    std::string mouse;
    if (for_person) {
        // A binding for Client makes openbox hold each press back and replay it later, which a replay cannot have.
        mouse = binding("Client Titlebar", "Press", R"(<action name="Focus"/><action name="Raise"/>)") +
                binding("Titlebar", "Drag", R"(<action name="Move"/>)") +
                binding("BLCorner BRCorner", "Drag", R"(<action name="Resize"/>)") +
                binding("Close", "Click", R"(<action name="Close"/>)");
    }
    // Without these two sections, openbox would use bindings of its own.
    return fmt::format(R"(<openbox_config xmlns="http://openbox.org/3.4/rc">
  <placement><policy>Smart</policy><center>yes</center></placement>
  <theme><name>Clearlooks</name><titleLayout>LC</titleLayout><animateIconify>no</animateIconify></theme>
  <desktops><number>1</number></desktops>
  <resize><popupShow>Never</popupShow></resize>
  <keyboard><chainQuitKey>C-g</chainQuitKey></keyboard>
  <mouse>{}</mouse>
</openbox_config>
)",
                       mouse);
}

void link_bus_services(const Environment& environment, const fs::path& folder) {
    fs::create_directories(folder);
    std::istringstream places(value_of(environment, "XDG_DATA_DIRS") + ":/usr/local/share:/usr/share");
    for (std::string place; std::getline(places, place, ':');) {
        if (!place.starts_with('/')) continue;
        std::error_code absent_or_linked;
        for (const auto& service : fs::directory_iterator(fs::path(place) / "dbus-1/services", absent_or_linked)) {
            const std::string name = service.path().filename();
            if (!unwanted_service(name)) fs::create_symlink(service, folder / name, absent_or_linked);
        }
    }
}

std::string bus_settings() {
    // The socket is XDG_RUNTIME_DIR/bus.
    return R"(<busconfig>
  <type>session</type>
  <keep_umask/>
  <listen>unix:runtime=yes</listen>
  <auth>EXTERNAL</auth>
  <servicedir>services</servicedir>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
    <allow own="*"/>
  </policy>
  <limit name="max_match_rules_per_connection">50000</limit>
  <limit name="max_replies_per_connection">50000</limit>
</busconfig>
)";
}

}  // namespace stillclick::x11
