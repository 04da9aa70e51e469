#include "platform/vnc/security.hpp"
#include <arpa/inet.h>
#include "base/errors.hpp"
#include "platform/vnc/endpoint.hpp"
#include "support/catch.hpp"

namespace stillclick::vnc {
namespace {

// As RFB numbers them.
constexpr unsigned no_login = 1;
constexpr unsigned password_login = 2;
constexpr unsigned vencrypt = 19;
constexpr unsigned plain_subtype = 256;
constexpr unsigned password_credential = 0;

TEST_CASE("VNC does without encryption only where that is allowed") {
    Security security({{"STILLCLICK_VNC_PASSWORD", "sesame"}}, {});
    SECTION("a server that offers none") {
        CHECK_THROWS_AS(security.choose_type({no_login, password_login}), MachineError);
        security.allow_unencrypted(true);
        CHECK(security.choose_type({password_login}) == password_login);
    }
    SECTION("an old server that picks the type itself") {
        CHECK_THROWS_AS(security.credential(password_credential), MachineError);
        CHECK_THROWS_AS(security.check_outcome(), MachineError);
    }
    SECTION("a server whose encryption cannot be used") {
        CHECK(security.choose_type({password_login, vencrypt}) == vencrypt);
        CHECK_THROWS_AS(security.choose_subtype(vencrypt, {plain_subtype}), MachineError);
        CHECK_FALSE(security.can_only_do_without_tls());
    }
}

TEST_CASE("only this machine's own loopback addresses count as such") {
    const auto is_local = [](int family, const char* text) {
        sockaddr_storage address{.ss_family = static_cast<sa_family_t>(family)};
        void* host = &reinterpret_cast<sockaddr_in&>(address).sin_addr;
        if (family == AF_INET6) host = &reinterpret_cast<sockaddr_in6&>(address).sin6_addr;
        REQUIRE(inet_pton(family, text, host) == 1);
        return is_loopback(address);
    };
    CHECK(is_local(AF_INET, "127.0.1.1"));
    CHECK(is_local(AF_INET6, "::1"));
    CHECK(is_local(AF_INET6, "::ffff:127.0.0.1"));
    CHECK_FALSE(is_local(AF_INET, "192.0.2.127"));
    CHECK_FALSE(is_local(AF_INET6, "::ffff:192.0.2.1"));
    CHECK_FALSE(is_local(AF_INET6, "2001:db8::1"));
}

}  // namespace
}  // namespace stillclick::vnc
