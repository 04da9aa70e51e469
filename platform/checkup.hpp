#pragma once

#include <string>
#include <vector>

namespace stillclick {

/// One thing that a machine can or cannot do.
struct Ability {
    std::string name;
    bool present = false;
    bool essential = false;  ///< no replay in a sandbox can do without it
    std::string detail;
    std::string remedy;  ///< a command, where there is one
};

/// The command that installs these packages, which have spaces between them.
std::string install_command(std::string_view packages);

/// Tries a sandbox, and looks at the desktop without touching it.
std::vector<Ability> examine_platform();

}  // namespace stillclick
