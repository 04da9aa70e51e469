#pragma once

#include <filesystem>

#include "platform/desktop.hpp"
#include "platform/external.hpp"
#include "platform/input_tap.hpp"
#include "platform/person.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// A screen that a VNC server shows. See platform/remote.hpp.
struct Remote {
    std::string address;                   ///< `HOST::PORT` or `HOST:DISPLAY`
    std::optional<std::string> authority;  ///< a PEM file with the CA that signed the server's certificate
    Duration patience = 10s;               ///< for each answer of the server
    bool unencrypted = false;              ///< may do without encryption even if the server is on another machine
};

struct SessionOptions {
    std::optional<Pattern> attach;       ///< the title of an app that is running
    std::optional<std::string> display;  ///< a sandbox if absent
    bool visible = false;                ///< show the sandbox in a window
    bool recording = false;              ///< a person works the app
    ScreenSetup screen;
    std::vector<std::string> hidden_variables;  ///< of the environment, which the app must not inherit
    std::vector<std::string> allowed;           ///< the names of other programs whose windows count as the app's
    std::vector<Hotkey> hotkeys;
    std::optional<Remote> remote;     ///< in place of a sandbox or a display
    std::filesystem::path documents;  ///< where keep_saved_files() is to put them if this process dies first
};

/// A screen with the app on it. The destructor ends all that the session started, as does the death of this process.
class Session {
public:
    virtual ~Session() = default;
    /// The app's HOME, known before it starts.
    virtual std::filesystem::path home() const = 0;
    /// What the app gets. A command that is run with it sees the same screen, bus and HOME.
    virtual const Environment& environment() const = 0;
    /// Starts the app with this command, or finds the one to attach to. An empty folder is this process's own.
    virtual Desktop start_in(const std::filesystem::path& folder, const std::vector<std::string>& command) = 0;
    Desktop start(const std::vector<std::string>& command) { return start_in({}, command); }
    /// Ends the app, unless it was attached to, and waits for that. Its Desktop stays valid.
    virtual void end_app() = 0;
    /// Has these commands run if this process dies while the session is open, in place of any that were given before.
    virtual void run_if_killed(const std::vector<External>& commands) = 0;
    /// Input is heard from the return of this call on.
    virtual std::unique_ptr<InputTap> tap() = 0;
    /// Ends the app. If documents were saved in a sandbox's HOME, moves them into the folder and returns true.
    virtual bool keep_saved_files(const std::filesystem::path& folder) = 0;
};

/// Throws MachineError, naming the package to install, where a program or an X extension is missing.
std::unique_ptr<Session> open_session(const SessionOptions& options);

}  // namespace stillclick
