#pragma once

#include <filesystem>
#include <optional>

#include "platform/environment.hpp"
#include "platform/posix/keeper.hpp"

namespace stillclick::x11 {

/// A second copy of the input method that a person uses, for a sandbox.
class InputMethodCopy {
public:
    /// Absent if they use none. It works on a copy of their settings, in `folder`.
    static std::optional<InputMethodCopy> of(const Environment& person, const Environment& sandbox,
                                             const std::filesystem::path& folder);

    const std::string& package() const { return name_; }
    const posix::Launch& launch() const { return launch_; }
    /// Whether it has come up, with the engine that the person had chosen.
    bool ready() const;
    /// Has the programs with this environment use it.
    void advertise(Environment& environment) const;

private:
    std::string name_;
    std::string engine_;
    posix::Launch launch_;
};

/// Keeps the desktop's input method from taking typed keys, for an app that was not started without one.
class InputMethodPause {
public:
    explicit InputMethodPause(Environment environment) : environment_(std::move(environment)) {}
    /// Turns it on again.
    ~InputMethodPause();
    InputMethodPause(const InputMethodPause&) = delete;
    InputMethodPause& operator=(const InputMethodPause&) = delete;

    /// To be called before each text, since Fcitx is on or off for each field.
    void ensure();

private:
    Environment environment_;
    bool fcitx_was_on_ = false;
    std::optional<std::string> ibus_engine_;  ///< empty if there was none to replace
    std::string ibus_address_;
};

}  // namespace stillclick::x11
