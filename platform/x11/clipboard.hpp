#pragma once

#include "platform/desktop.hpp"
#include "platform/x11/windows.hpp"

namespace stillclick::x11 {

/// Each call has a connection of its own, so any thread may make it.
class X11Clipboard : public Clipboard {
public:
    X11Clipboard(DisplayAddress address, Ownership ours, X11Windows& windows)
        : address_(std::move(address)), ours_(std::move(ours)), windows_(windows) {}

    std::optional<std::string> text(bool selection, Instant deadline) override;
    bool lend(const std::string& text, const std::function<void()>& paste, Instant deadline) override;

private:
    DisplayAddress address_;
    Ownership ours_;
    X11Windows& windows_;
};

}  // namespace stillclick::x11
