#pragma once

#include "app/mcp/options.hpp"
#include "app/mcp/revision.hpp"
#include "app/runner/library.hpp"

namespace stillclick {

// What an agent may do, whether by an action or through a script. What refuses throws Refusal.

/// Refuses a chord that could leave or close the app, and modifiers that a window manager takes for its own.
void check_keys(const Action& action, const AgentOptions& options);

/// Whether the app asks for a login, which has to be done before it can show the account.
bool asks_to_sign_in(const Revision& revision);

/// The value of a secret that the agent names.
std::string secret_named(const std::string& name, const AgentOptions& options);

/// The path, from the working folder, of a script that lies within it, as all of its pictures do.
std::filesystem::path script_path(const std::string& given);

/// Refuses a file of the script that lies outside the working folder.
void check_inside(const std::filesystem::path& script, const std::string& file);

/// Loads a script or a version that reads nothing outside the working folder, runs no command, and sends only what an
/// action could.
Source load_harmless(const std::string& given, Library& library, const AgentOptions& options);

}  // namespace stillclick
