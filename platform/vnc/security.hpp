#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/environment.hpp"

namespace stillclick::vnc {

/// How to log in. What cannot be done throws MachineError, with words that go on from the server's name.
class Security {
public:
    /// Throws UsageError if the CA's file is missing.
    Security(const Environment& environment, const std::optional<std::string>& authority);
    Security(const Security&) = delete;
    Security& operator=(const Security&) = delete;
    ~Security();

    /// Whether the next connection may do without encryption. At first none may.
    void allow_unencrypted(bool allowed) { may_be_unencrypted_ = allowed; }

    /// These two give the safest of what a server offers.
    unsigned choose_type(std::vector<unsigned> offered);
    unsigned choose_subtype(unsigned type, const std::vector<unsigned>& offered);
    /// Whether none of the server's kinds of TLS can be spoken here, and it offers to do without. A certificate that
    /// fails is no such case.
    bool can_only_do_without_tls() const { return gave_up_tls_ && unencrypted_ && may_be_unencrypted_; }
    /// The value for a VncConnectionCredential.
    std::string credential(unsigned kind) const;
    /// Comes once connected, since an old server picks the type itself.
    void check_outcome() const;

private:
    void check_encryption() const;

    std::string password_;
    std::string user_;
    std::optional<unsigned> unencrypted_;
    bool gave_up_tls_ = false;
    bool may_be_unencrypted_ = false;
    bool chose_tls_ = false;
};

}  // namespace stillclick::vnc
