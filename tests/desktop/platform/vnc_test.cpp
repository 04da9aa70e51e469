// The VNC back end against real servers: logging in, what a look proves, and what becomes of a broken connection.
#include <csignal>

#include "base/errors.hpp"
#include "platform/remote.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

using namespace stillclick;
using namespace stillclick::testing;

namespace {

const DeskOptions bare_desk{.window_manager = false, .accessibility = false};

struct Connected {
    explicit Connected(const Remote& remote, std::optional<Rect> area = {})
        : session(open_remote_session({.screen = {.area = area}, .remote = remote})), desktop(session->start({})) {}
    explicit Connected(const VncServer& server, std::optional<Rect> area = {})
        : Connected({.address = server.address(), .patience = patience}, area) {}

    Image look() const { return desktop.screen.look().windows.front().pixels; }

    std::unique_ptr<Session> session;
    Desktop desktop;
};

/// The message of what it throws, if anything.
std::string trouble_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return {};
}

std::string trouble_connecting(const Remote& remote, const testing::Variables& variables = {}) {
    const Exported exported(variables);
    return trouble_of([&] { Connected(remote).look(); });
}

#define CHECK_SAYS(text, part)                       \
    do {                                             \
        const std::string said = text;               \
        INFO(said);                                  \
        CHECK(said.find(part) != std::string::npos); \
    } while (false)

bool is_plain(const Image& image) {
    return cv::norm(image, Image(image.size(), CV_8UC4, image.at<cv::Vec4b>(0, 0))) == 0;
}

}  // namespace

TEST_CASE("a bad address and a refused connection are named", "[vnc]") {
    for (const char* address : {"", "localhost::", "localhost:x", "localhost::70000", "localhost:-1", "[::1"}) {
        CAPTURE(address);
        CHECK_THROWS_AS(open_remote_session({.remote = Remote{address}}), UsageError);
    }
    const std::string port = std::to_string(free_port());
    for (const char* colons : {":", "::"}) {
        CHECK(trouble_connecting({"127.0.0.1" + (colons + port)}) ==
              "cannot connect to the VNC server at 127.0.0.1::" + port + ": Connection refused");
    }
}

TEST_CASE("a password comes from the environment, and a certificate is verified", "[vnc]") {
    Desk desk(bare_desk);
    desk.call({"sh", "-c", R"(echo sesame | tigervncpasswd -f >password && for name in server other; do
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout $name.key -out $name.pem \
            -subj /CN=$name -addext subjectAltName=DNS:localhost || exit; done)"});
    const std::string type = GENERATE("VncAuth", "TLSVnc,VncAuth", "X509Vnc", "X509Vnc,VncAuth");
    CAPTURE(type);
    const auto server = VncServer::tiger(
        desk,
        {"-SecurityTypes", type, "-PasswordFile", "password", "-X509Cert", "server.pem", "-X509Key", "server.key"},
        false);
    const testing::Variables right{{remote_password_variable, "sesame"}};
    Remote remote{server.address(), desk.folder() / "server.pem", patience};
    if (type.starts_with("X509")) {
        CHECK_SAYS(trouble_connecting({server.address(), {}, patience}, right), "certificate is not trusted");
        CHECK_SAYS(trouble_connecting({server.address(), desk.folder() / "other.pem", patience}, right), "certificate");
        const std::string by_number = "127.0.0.1" + server.address().substr(server.address().find(':'));
        CHECK_SAYS(trouble_connecting({by_number, remote.authority, patience}, right), "does not match hostname");
    } else {
        CHECK_SAYS(trouble_connecting(remote, right), "shows no certificate");
        remote.authority.reset();
    }
    CHECK_SAYS(trouble_connecting(remote), "asks for a password; set STILLCLICK_VNC_PASSWORD");
    CHECK_SAYS(trouble_connecting(remote, {{remote_password_variable, "barley"}}), "refused the login");
    CHECK(trouble_connecting(remote, right).empty());
}

TEST_CASE("a look shows all that was drawn before it, at any size and without the cursor", "[vnc]") {
    Desk desk(bare_desk);
    const auto server = VncServer::tiger(desk, {"-SecurityTypes", "None", "-FrameRate", "10"}, false);
    const auto call = [&](const Command& command) { REQUIRE(desk.run(command, server.environment()).status == 0); };
    call({"xsetroot", "-cursor_name", "left_ptr"});
    const Connected remote(server);
    for (int shade = 10; shade < 18; ++shade) {
        remote.desktop.input.move({10 * shade, 200});
        call({"xsetroot", "-solid", "#0000" + std::to_string(shade)});
        const Image seen = remote.look();
        CHECK(seen.at<cv::Vec4b>(0, 0) == cv::Vec4b(shade + 6, 0, 0, 255));
        CHECK(is_plain(seen));
    }
    const Connected part(server, Rect(700, 10, 200, 100));
    CHECK(part.look().size() == Size(200, 100));
    for (const Size size : {Size(800, 600), Size(1600, 1200)}) {
        call({"xrandr", "--size", std::to_string(size.width) + "x" + std::to_string(size.height)});
        const Image seen = remote.look();
        CHECK(seen.size() == size);
        CHECK(seen.at<cv::Vec4b>(size.height - 1, size.width - 1)[0] > 0);
        if (size.width < 900) CHECK_SAYS(trouble_of([&] { part.look(); }), "is not on the remote screen of 800x600");
    }
}

TEST_CASE("a cursor that the server draws is moved out of the picture after a click", "[vnc]") {
    Desk desk(bare_desk);
    const auto server = VncServer::wayland(desk);
    const Connected remote(server);
    const auto shows_cursor = [&] { return !is_plain(remote.look()(Rect(0, 0, 600, 400))); };
    remote.desktop.input.move({300, 200});
    REQUIRE(eventually(shows_cursor));
    remote.desktop.input.button(Button::left, true);
    remote.desktop.input.button(Button::left, false);
    REQUIRE(remote.desktop.input.delivered(in(patience)));
    CHECK(eventually(std::not_fn(shows_cursor)));
}

TEST_CASE("a server that stalls or goes away is named, and gets no more input", "[vnc]") {
    Desk desk(bare_desk);
    const auto server = VncServer::tiger(desk, {"-SecurityTypes", "None"}, false);
    const Connected remote({.address = server.address(), .patience = 2s});
    const bool stalls = GENERATE(true, false);
    server.process().signal(stalls ? SIGSTOP : SIGTERM);
    if (!stalls) server.process().wait();
    const char* const trouble = stalls ? "has not answered for 2s" : "has gone away";
    CHECK_SAYS(trouble_of([&] { remote.look(); }), trouble);
    CHECK_SAYS(trouble_of([&] { remote.desktop.input.button(Button::left, true); }), trouble);
    if (stalls) CHECK_SAYS(trouble_connecting({.address = server.address(), .patience = 100ms}), "has not answered");
}
