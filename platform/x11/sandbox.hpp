#pragma once

#include <list>

#include "platform/posix/private_folder.hpp"
#include "platform/posix/program.hpp"
#include "platform/session.hpp"
#include "platform/x11/address.hpp"

namespace stillclick::x11 {

/// The command that has a session bus start its accessibility bus. It fails if there is none.
std::vector<std::string> accessibility_bus_request();

/// An X server, a window manager, a session bus and a home folder for one app.
class Sandbox {
public:
    /// `caller` is the environment that the sandbox's own is made from.
    Sandbox(const SessionOptions& options, const Environment& caller);
    ~Sandbox();

    const DisplayAddress& address() const { return address_; }
    const Environment& environment() const { return environment_; }
    std::filesystem::path home() const { return folder_.path() / "home"; }
    /// See Launch::hold.
    int hold() const { return folder_.hold(); }
    /// Whether the process is the window manager or the input method. All others are there for the app.
    bool furnishes(int process) const;

private:
    posix::Program& start(posix::Launch launch, std::string_view package);
    posix::Program& start_server(const SessionOptions& options, const Environment& caller,
                                 const std::string& authority);
    void scale_fonts(double scale);
    void start_bus();
    void copy_layout(const Environment& caller);
    void start_input_method(const Environment& caller);
    void finish(const posix::Launch& launch, std::string_view package);

    posix::PrivateFolder folder_;
    DisplayAddress address_;
    Environment environment_;

    std::list<posix::Program> programs_;
    std::vector<posix::Program*> furniture_;
};

}  // namespace stillclick::x11
