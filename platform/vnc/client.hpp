#pragma once

#include "platform/posix/wait.hpp"
#include "platform/region.hpp"
#include "platform/session.hpp"
#include "platform/vnc/endpoint.hpp"
#include "platform/vnc/security.hpp"

namespace stillclick::vnc {

/// One connection to an RFB server, through libgvnc, which runs only while a call here does. Once the server has gone
/// or has kept an answer back for too long, every call throws MachineError and sends nothing.
class Client {
public:
    /// Connects and logs in.
    Client(const Remote& remote, const Environment& environment);
    ~Client();

    /// The screen as far as it has been received. The fourth byte of a pixel is noise.
    const cv::Mat& pixels() const { return pixels_; }
    /// Where they were written to since the last call.
    Region take_damage() { return std::exchange(damage_, {}); }
    /// Counts up with each box that is more than the answer to a round trip.
    uint64_t changes() const { return changes_; }
    /// If the server does not, any cursor is in the pixels.
    bool sends_cursor() const { return sends_cursor_; }

    /// Returns once the server has read all that was sent, and says whether it had nothing new to show.
    bool round_trip();
    /// Returns once the pixels hold all that the server knew of at the call.
    void catch_up();
    /// Waits for a change, for the descriptor to be readable, or for a short while at most.
    void wait(Instant deadline, int descriptor);

    /// Where this client has put it, and the buttons that it holds, a bit for each.
    Point pointer() const { return pointer_; }
    uint8_t buttons() const { return buttons_; }
    void move_pointer(Point at, uint8_t buttons);
    void key(uint32_t symbol, bool down);

private:
    struct Link;

    void connect();
    void await(const std::function<bool()>& done);
    void run_once(Instant deadline);
    void request(const Rect& box, bool only_changes);
    void request_changes();
    void check() const;
    void begin();
    void resize(Size size);
    void receive(const Rect& box);

    Endpoint endpoint_;
    Duration patience_;
    bool unencrypted_;  ///< see Remote
    Security security_;
    std::string trouble_;  ///< the first thing that went wrong, in words that go on from the server's name
    cv::Mat pixels_;
    Region damage_;
    Region unseen_;  ///< since the last change of size
    bool sends_cursor_ = false;
    Point pointer_{-1, -1};
    uint8_t buttons_ = 0;
    int round_trips_ = 0;
    std::optional<Rect> probe_;  ///< the pixel that the round trip waits for
    uint64_t changes_ = 0;
    uint64_t cursors_ = 0;
    std::unique_ptr<Link> link_;
};

}  // namespace stillclick::vnc
