#pragma once

#include "app/cli/command.hpp"
#include "base/errors.hpp"
#include "platform/session.hpp"

namespace stillclick {

/// The options that put a command on a remote screen.
class RemoteOptions {
public:
    Option address() {
        return {"--vnc", "HOST::PORT", "Use the screen of this VNC server, also as HOST:DISPLAY", &address_};
    }
    Option authority() {
        return {"--vnc-ca", "FILE", "Demand a certificate from that server that this CA signed", &authority_};
    }

    Option unencrypted() {
        return {"--vnc-unencrypted", "", "Allow a connection to another machine without encryption", &unencrypted_};
    }

    /// `is_local` is whether other options name a screen or an app on this machine. Throws UsageError.
    std::optional<Remote> remote(bool is_local) const {
        if (authority_ && !address_) throw UsageError("--vnc-ca goes with --vnc");
        if (unencrypted_ && (!address_ || authority_))
            throw UsageError("--vnc-unencrypted goes with --vnc, and not with --vnc-ca");
        if (!address_) return {};
        if (is_local)
            throw UsageError("--vnc uses what the remote screen shows, so name no display and no app with it");
        return Remote{.address = *address_, .authority = authority_, .unencrypted = unencrypted_};
    }

private:
    std::optional<std::string> address_, authority_;
    bool unencrypted_ = false;
};

}  // namespace stillclick
