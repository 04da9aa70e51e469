#include "platform/vnc/security.hpp"

#include <fmt/format.h>
#include <gnutls/gnutls.h>
#include <vncconnection.h>

#include <algorithm>
#include <filesystem>

#include "base/errors.hpp"
#include "platform/remote.hpp"
#include "platform/vnc/library.hpp"

namespace stillclick::vnc {
namespace {

/// The CA that the user has named, if any. It is no member because GnuTLS's functions, below, need it.
struct {
    std::string file;
    bool consulted = false;
} named_authority;

using Types = std::vector<unsigned>;

// Each has the best first. VeNCrypt's Plain is in none, since it sends the password as it is.
const Types certified_subtypes{VNC_CONNECTION_AUTH_VENCRYPT_X509NONE, VNC_CONNECTION_AUTH_VENCRYPT_X509VNC,
                               VNC_CONNECTION_AUTH_VENCRYPT_X509PLAIN, VNC_CONNECTION_AUTH_VENCRYPT_X509SASL};
const Types anonymous_subtypes{VNC_CONNECTION_AUTH_VENCRYPT_TLSNONE, VNC_CONNECTION_AUTH_VENCRYPT_TLSVNC,
                               VNC_CONNECTION_AUTH_VENCRYPT_TLSSASL, VNC_CONNECTION_AUTH_VENCRYPT_TLSPLAIN};
const Types unencrypted_types{VNC_CONNECTION_AUTH_NONE, VNC_CONNECTION_AUTH_ARD, VNC_CONNECTION_AUTH_VNC,
                              VNC_CONNECTION_AUTH_SASL};

std::optional<unsigned> best_of(const Types& types, const Types& offered) {
    const auto best = std::ranges::find_first_of(types, offered);
    return best != types.end() ? std::optional(*best) : std::nullopt;
}

/// libgvnc has one key exchange for TLS without a certificate, and a machine's policy may forbid that.
bool allows_anonymous_tls() {
    gnutls_priority_t priority = nullptr;
    if (GVNC(gnutls_priority_init)(&priority, "NORMAL:+ANON-DH", nullptr) < 0) return false;
    const unsigned* exchanges = nullptr;
    const int count = GVNC(gnutls_priority_kx_list)(priority, &exchanges);
    const bool allowed = std::count(exchanges, exchanges + std::max(count, 0), GNUTLS_KX_ANON_DH) > 0;
    GVNC(gnutls_priority_deinit)(priority);
    return allowed;
}

constexpr const char* no_certificate = "shows no certificate, which --vnc-ca asks for";
constexpr const char* no_encryption =
    "offers no encryption that can be used; reach it through an SSH tunnel, or let the screen and "
    "all keys cross the network as they are with --vnc-unencrypted";

std::string none_usable(const Types& offered) {
    return fmt::format("offers no security type that can be used, only {}", fmt::join(offered, ", "));
}

}  // namespace

Security::Security(const Environment& environment, const std::optional<std::string>& authority)
    : password_(value_of(environment, remote_password_variable)), user_(value_of(environment, remote_user_variable)) {
    if (authority && !std::filesystem::is_regular_file(*authority)) {
        throw UsageError(fmt::format("--vnc-ca names a file with a CA's certificate, and there is no {}", *authority));
    }
    named_authority = {authority.value_or("")};
}

Security::~Security() { named_authority = {}; }

unsigned Security::choose_type(Types offered) {
    // A Mac offers its accounts and, if one is set, a plain password.
    if (user_.empty() && best_of({VNC_CONNECTION_AUTH_VNC}, offered)) std::erase(offered, VNC_CONNECTION_AUTH_ARD);
    unencrypted_ = best_of(unencrypted_types, offered);
    chose_tls_ = true;
    if (!gave_up_tls_ && best_of({VNC_CONNECTION_AUTH_VENCRYPT}, offered)) return VNC_CONNECTION_AUTH_VENCRYPT;
    if (!named_authority.file.empty()) throw MachineError(no_certificate);
    if (best_of({VNC_CONNECTION_AUTH_TLS}, offered) && allows_anonymous_tls()) return VNC_CONNECTION_AUTH_TLS;
    if (!unencrypted_) throw MachineError(none_usable(offered));
    chose_tls_ = false;
    check_encryption();
    return *unencrypted_;
}

unsigned Security::choose_subtype(unsigned type, const Types& offered) {
    if (const auto best = best_of(type == VNC_CONNECTION_AUTH_TLS ? unencrypted_types : certified_subtypes, offered))
        return *best;
    if (!named_authority.file.empty()) throw MachineError(no_certificate);
    const auto anonymous = best_of(anonymous_subtypes, offered);
    if (anonymous && allows_anonymous_tls()) return *anonymous;
    gave_up_tls_ = true;
    if (unencrypted_ && !may_be_unencrypted_) throw MachineError(no_encryption);
    throw MachineError(anonymous
                           ? "offers TLS without a certificate, which the policy of GnuTLS on this machine forbids"
                           : none_usable(offered));
}

std::string Security::credential(unsigned kind) const {
    // The folder of ~/.pki that holds a client's certificate.
    if (kind == VNC_CONNECTION_CREDENTIAL_CLIENTNAME) return "stillclick";
    check_encryption();
    const bool is_user = kind == VNC_CONNECTION_CREDENTIAL_USERNAME;
    const std::string& value = is_user ? user_ : password_;
    if (!value.empty()) return value;
    throw MachineError(fmt::format("asks for a {}; set {}", is_user ? "user name" : "password",
                                   is_user ? remote_user_variable : remote_password_variable));
}

void Security::check_outcome() const {
    if (!named_authority.file.empty() && !named_authority.consulted) throw MachineError(no_certificate);
    check_encryption();
}

void Security::check_encryption() const {
    if (!chose_tls_ && !may_be_unencrypted_) throw MachineError(no_encryption);
}

}  // namespace stillclick::vnc

// libgvnc 1.3 has no call that names a CA. It loads ~/.pki/CA/cacert.pem or else the system's, through these two
// functions of GnuTLS. The program exports its own, which put the named file in the place of either.

int gnutls_certificate_set_x509_trust_file(gnutls_certificate_credentials_t cred, const char* cafile,
                                           gnutls_x509_crt_fmt_t type) {
    auto& [file, consulted] = stillclick::vnc::named_authority;
    consulted = true;
    return GVNC(gnutls_certificate_set_x509_trust_file)(cred, file.empty() ? cafile : file.c_str(), type);
}

int gnutls_certificate_set_x509_system_trust(gnutls_certificate_credentials_t cred) {
    if (stillclick::vnc::named_authority.file.empty()) return GVNC(gnutls_certificate_set_x509_system_trust)(cred);
    return gnutls_certificate_set_x509_trust_file(cred, nullptr, GNUTLS_X509_FMT_PEM);
}
