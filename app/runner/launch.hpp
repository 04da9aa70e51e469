#pragma once

#include "platform/external.hpp"
#include "platform/session.hpp"

namespace stillclick {

/// A command that was typed in the working folder, as the script at this path holds it: words that name files become
/// paths from the script's folder.
std::vector<Template> portable_command(const std::vector<std::string>& words, const std::filesystem::path& script);

/// The same for one path.
Template portable_path(const std::filesystem::path& typed, const std::filesystem::path& script);

/// The script's `app` with its values, and with whole paths for the words that name files from the script's folder.
std::vector<std::string> app_command(const Script& script, const std::filesystem::path& path, const Variables& values);

/// A session that starts the app of the script at this path, in the working folder that docs/scripts.md gives it.
class Launch {
public:
    Launch(const Script& script, const std::filesystem::path& path, SessionOptions options);

    Session& session() const { return *session_; }
    /// Fills the sandbox's HOME from the saved one that the script names, if any.
    void furnish_home(const Variables& values) const;
    /// On a remote screen it starts nothing. Where the platform lists no windows, the desktop has those that it shows.
    Desktop start(const Variables& values) const;
    /// One of the script's other commands: it has the app's environment, and runs in the script's folder.
    External external(const std::vector<Template>& command, const Variables& values) const;

private:
    std::filesystem::path beside() const;

    const Script& script_;
    std::filesystem::path path_;
    bool attached_;  ///< or remote: the app is running already
    bool sandboxed_;
    std::unique_ptr<Session> session_;
    mutable std::unique_ptr<Screen> framed_;
};

}  // namespace stillclick
