#include "platform/vnc/client.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <vncbaseframebuffer.h>
#include <vncconnection.h>

#include <array>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "platform/remote.hpp"
#include "platform/stop.hpp"
#include "platform/vnc/library.hpp"

namespace stillclick::vnc {
namespace {

/// How often a wait looks for a request to stop, and asks again in case an empty update has used up its request.
constexpr Duration tick = 50ms;
constexpr int longest_side = 16384;
/// Some servers send the whole tile that holds a pixel.
constexpr int largest_tile = 64;

constexpr VncPixelFormat bgrx{.bits_per_pixel = 32,
                              .depth = 24,
                              .byte_order = G_LITTLE_ENDIAN,
                              .true_color_flag = 1,
                              .red_max = 255,
                              .green_max = 255,
                              .blue_max = 255,
                              .red_shift = 16,
                              .green_shift = 8,
                              .blue_shift = 0};

std::vector<unsigned> numbers_in(const GValueArray& array) {
    std::vector<unsigned> numbers(array.n_values);
    for (size_t index = 0; index < numbers.size(); ++index)
        numbers[index] = GVNC(g_value_get_enum)(&array.values[index]);
    return numbers;
}

}  // namespace

/// The library's connection, and its signals.
struct Client::Link {
    explicit Link(Client& owner) : client(owner), line(client.endpoint_.connect(client.patience_)) {
        sockaddr_storage peer{};
        socklen_t size = sizeof peer;
        getpeername(line.get(), reinterpret_cast<sockaddr*>(&peer), &size);
        client.security_.allow_unencrypted(client.unencrypted_ || is_loopback(peer));
        on<&Link::choose_type>("vnc-auth-choose-type");
        on<&Link::choose_subtype>("vnc-auth-choose-subtype");
        on<&Link::give_credentials>("vnc-auth-credential");
        on<&Link::turned_away>("vnc-auth-failure");
        on<&Link::broke>("vnc-error");
        on<&Link::initialised>("vnc-initialized");
        on<&Link::disconnected>("vnc-disconnected");
        on<&Link::resized>("vnc-desktop-resize");
        on<&Link::updated>("vnc-framebuffer-update");
        on<&Link::cursor_changed>("vnc-cursor-changed");
        GVNC(vnc_connection_set_shared)(connection, TRUE);
        GVNC(vnc_connection_open_fd_with_hostname)
        (connection, fcntl(line.get(), F_DUPFD_CLOEXEC, 0), client.endpoint_.host.c_str());
    }

    ~Link() {
        // The end of the stream wakes the library wherever it waits, so that it lets go of the pixels.
        shutdown(line.get(), SHUT_RDWR);
        for (const posix::Limit limit = posix::within(1s); !closed && !limit.reached();)
            client.run_once(limit.deadline);
        GVNC(g_signal_handlers_disconnect_matched)(connection, G_SIGNAL_MATCH_DATA, 0, 0, nullptr, nullptr, this);
        GVNC(g_object_unref)(connection);
    }

    /// No exception may pass through the library, so one ends the connection and is kept as its trouble.
    template <auto method, class... Arguments>
    static void call(Link* link, Arguments... arguments) try {
        (link->*method)(arguments...);
    } catch (const std::exception& error) {
        if (link->client.trouble_.empty()) link->client.trouble_ = error.what();
        if (!link->closed) GVNC(vnc_connection_shutdown)(link->connection);
    }

    template <auto method, class... Arguments>
    static GCallback callback(void (Link::* /*method*/)(Arguments...)) {
        return G_CALLBACK((&call<method, Arguments...>));
    }

    template <auto method>
    void on(const char* signal) {
        GVNC(g_signal_connect_data)(connection, signal, callback<method>(method), this, nullptr, G_CONNECT_SWAPPED);
    }

    void choose_type(const GValueArray* types) {
        GVNC(vnc_connection_set_auth_type)(connection, client.security_.choose_type(numbers_in(*types)));
    }

    void choose_subtype(unsigned type, const GValueArray* types) {
        GVNC(vnc_connection_set_auth_subtype)(connection, client.security_.choose_subtype(type, numbers_in(*types)));
    }

    void give_credentials(const GValueArray* kinds) {
        for (const unsigned kind : numbers_in(*kinds)) {
            const std::string value = client.security_.credential(kind);
            GVNC(vnc_connection_set_credential)(connection, static_cast<int>(kind), value.c_str());
        }
    }

    /// The library has just told of the same as a mere error.
    void turned_away(const char* reason) {
        client.trouble_ = fmt::format("refused the login ({}); check {}", reason, remote_password_variable);
    }

    void broke(const char* message) {
        const bool is_certificate = std::string_view(message).find("certificate") != std::string_view::npos;
        note(fmt::format("{}: {}{}", client.pixels_.empty() ? "cannot be used" : "has gone away", message,
                         is_certificate ? "; --vnc-ca names the CA that signed it" : ""));
    }

    void disconnected() {
        closed = true;
        note("has gone away");
    }

    void note(const std::string& trouble) {
        if (client.trouble_.empty()) client.trouble_ = trouble;
    }

    void initialised() { client.begin(); }
    void resized(int width, int height) { client.resize({width, height}); }
    void updated(int x, int y, int width, int height) { client.receive({x, y, width, height}); }

    /// The cursor may have been all that answered a request for changes.
    void cursor_changed(VncCursor* /*cursor*/) {
        client.sends_cursor_ = true;
        ++client.cursors_;
        client.request_changes();
    }

    Client& client;
    posix::Descriptor line;
    VncConnection* connection = GVNC(vnc_connection_new)();
    bool closed = false;
};

Client::Client(const Remote& remote, const Environment& environment)
    : endpoint_(Endpoint::parse(remote.address)),
      patience_(remote.patience),
      unencrypted_(remote.unencrypted),
      security_(environment, remote.authority) {
    try {
        connect();
    } catch (const MachineError& error) {
        if (!security_.can_only_do_without_tls()) throw;
        log::warning("{}; going on without encryption, as it allows", error.what());
        connect();
    }
}

void Client::connect() {
    link_.reset();
    trouble_.clear();
    link_ = std::make_unique<Link>(*this);
    await([this] { return !pixels_.empty(); });
    if (stop_requested()) throw Stopped();
}

Client::~Client() = default;

void Client::begin() {
    security_.check_outcome();
    // None of these loses detail. Asking for the cursor's shape keeps it out of the pixels.
    std::array<gint32, 8> encodings{VNC_CONNECTION_ENCODING_ZRLE,         VNC_CONNECTION_ENCODING_HEXTILE,
                                    VNC_CONNECTION_ENCODING_COPY_RECT,    VNC_CONNECTION_ENCODING_RAW,
                                    VNC_CONNECTION_ENCODING_RICH_CURSOR,  VNC_CONNECTION_ENCODING_XCURSOR,
                                    VNC_CONNECTION_ENCODING_ALPHA_CURSOR, VNC_CONNECTION_ENCODING_DESKTOP_RESIZE};
    VncConnection* const connection = link_->connection;
    GVNC(vnc_connection_set_pixel_format)(connection, &bgrx);
    GVNC(vnc_connection_set_encodings)(connection, encodings.size(), encodings.data());
    resize({GVNC(vnc_connection_get_width)(connection), GVNC(vnc_connection_get_height)(connection)});
}

void Client::resize(Size size) {
    if (size.empty() || std::max(size.width, size.height) > longest_side) {
        throw MachineError(fmt::format("has a screen of {}x{}, and a side may have 1 to {} pixels", size.width,
                                       size.height, longest_side));
    }
    pixels_ = cv::Mat::zeros(size, CV_8UC4);
    VncBaseFramebuffer* const buffer = GVNC(vnc_base_framebuffer_new)(pixels_.data, size.width, size.height,
                                                                      static_cast<int>(pixels_.step), &bgrx, &bgrx);
    GVNC(vnc_connection_set_framebuffer)(link_->connection, reinterpret_cast<VncFramebuffer*>(buffer));
    GVNC(g_object_unref)(buffer);
    damage_ = unseen_ = {bounds(pixels_)};
    probe_.reset();
    ++changes_;
    // TigerVNC draws the cursor all the same, as long as it is not where this client has put it.
    if (!bounds(pixels_).contains(pointer_)) move_pointer({size.width - 1, size.height / 2}, buttons_);
    request(bounds(pixels_), false);
}

void Client::receive(const Rect& box) {
    add_roughly(damage_, box & bounds(pixels_));
    unseen_ = without(unseen_, {box});
    const bool has_probe = probe_ && encloses(box, *probe_);
    if (has_probe) probe_.reset();
    // A large box may have been on its way before the pixel was asked for.
    if (!has_probe || std::max(box.width, box.height) > largest_tile) ++changes_;
}

void Client::request(const Rect& box, bool only_changes) {
    GVNC(vnc_connection_framebuffer_update_request)
    (link_->connection, only_changes ? TRUE : FALSE, box.x, box.y, box.width, box.height);
}

void Client::request_changes() {
    if (!pixels_.empty()) request(bounds(pixels_), true);
}

void Client::check() const {
    if (!trouble_.empty()) throw MachineError(endpoint_.described() + " " + trouble_);
}

/// Waits for work until the deadline or the next tick, and lets the library do all that is ready.
void Client::run_once(Instant deadline) {
    const Duration left = std::clamp<Duration>(deadline - posix::now(), 0s, tick);
    const GSourceFunc wake = [](gpointer) -> gboolean { return G_SOURCE_CONTINUE; };
    const guint timer = GVNC(g_timeout_add)(std::chrono::ceil<std::chrono::milliseconds>(left).count(), wake, nullptr);
    GVNC(g_main_context_iteration)(nullptr, TRUE);
    GVNC(g_source_remove)(timer);
    for (const Instant limit = posix::now() + tick; posix::now() < limit;) {
        if (GVNC(g_main_context_iteration)(nullptr, FALSE) == FALSE) break;
    }
}

void Client::await(const std::function<bool()>& done) {
    const Instant deadline = posix::now() + patience_;
    for (Instant ask_again = posix::now() + tick; trouble_.empty() && !done() && !stop_requested();) {
        if (posix::now() >= deadline) {
            trouble_ = "has not answered for " + spelled(patience_);
            break;
        }
        run_once(deadline);
        if (posix::now() < ask_again) continue;
        request_changes();
        ask_again = posix::now() + tick;
    }
    check();
}

/// A server need not answer a request for changes, but must answer one for a pixel, and it takes them in order. Each
/// round trip asks for another pixel, so that a late answer to one is not taken for that to the next.
bool Client::round_trip() {
    check();
    constexpr int places = 8;
    const uint64_t news = changes_ + cursors_;
    probe_ = Rect(pixels_.cols * (++round_trips_ % places) / places, pixels_.rows - 1, 1, 1);
    request_changes();
    request(*probe_, false);
    await([this] { return !probe_ && unseen_.empty(); });
    return changes_ + cursors_ == news;
}

/// The library does not tell where an update ends, and the pixel may stand anywhere in it; the next answer shows that
/// it has ended. A screen that is never still is taken as it is after a few more.
void Client::catch_up() {
    constexpr int most_round_trips = 4;
    round_trip();
    for (int count = 2; !round_trip() && count < most_round_trips; ++count) {
    }
}

void Client::wait(Instant deadline, int descriptor) {
    check();
    request_changes();
    GPollFD other{descriptor, G_IO_IN, 0};
    if (descriptor >= 0) GVNC(g_main_context_add_poll)(nullptr, &other, G_PRIORITY_DEFAULT);
    const Instant until = std::min(deadline, posix::now() + tick);
    const uint64_t changes = changes_;
    do {
        run_once(until);
    } while (changes_ == changes && trouble_.empty() && posix::now() < until && !posix::readable(descriptor));
    if (descriptor >= 0) GVNC(g_main_context_remove_poll)(nullptr, &other);
    check();
}

void Client::move_pointer(Point at, uint8_t buttons) {
    check();
    pointer_ = at;
    buttons_ = buttons;
    GVNC(vnc_connection_pointer_event)(link_->connection, buttons, at.x, at.y);
}

void Client::key(uint32_t symbol, bool down) {
    check();
    GVNC(vnc_connection_key_event)(link_->connection, down ? TRUE : FALSE, symbol, 0);
}

}  // namespace stillclick::vnc
