#pragma once

#include <filesystem>
#include <string>

#include "platform/environment.hpp"

namespace stillclick::x11 {

/// An X authority file that gives the cookie for any display.
std::string authority_file(const std::string& cookie);

/// Openbox's rc.xml. Only what the mouse does differs for a person.
std::string window_manager_settings(bool for_person);

/// Makes a folder of links to the machine's D-Bus services, without those that reach outside or keep an app waiting.
void link_bus_services(const Environment& environment, const std::filesystem::path& folder);

/// The settings of a session bus whose services are in the folder `services` beside them.
std::string bus_settings();

}  // namespace stillclick::x11
