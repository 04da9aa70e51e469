#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <iosfwd>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "base/time.hpp"

namespace stillclick {

using Message = nlohmann::ordered_json;

/// The Model Context Protocol, as JSON-RPC with a message on each line. One thread reads, and answers at once all but
/// the calls of tools, which it leaves to another.
class Protocol {
public:
    struct Call;

    Protocol(std::ostream& out, std::string version);

    /// Returns at the end of the input.
    void listen(std::istream& in);

    /// The next call of a tool, which is the call in hand from then on. Null if none comes in that time.
    std::shared_ptr<Call> next(Duration patience);
    static const std::string& tool_of(const Call& call);
    static const Message& arguments_of(const Call& call);
    /// Sends nothing if the call was cancelled.
    void answer(Call& call, const Message& result);

    /// Whether the input has closed and no call is left.
    bool is_over();
    /// Whether the call in hand was cancelled, or its client has been gone for a while.
    bool is_abandoned();

private:
    class Replies;

    void take_line(const std::string& line);
    void take(const Message& message, const std::shared_ptr<Replies>& replies);
    std::optional<Message> result_of(const Message& request, const std::shared_ptr<Replies>& replies);
    Message initialize(const Message& params);
    void cancel(const Message& params);
    void write(const Message& message);

    std::ostream& out_;
    std::string version_;  ///< of this program
    std::mutex writing_;
    std::atomic<const char*> agreed_;  ///< the protocol's version

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::shared_ptr<Call>> waiting_;
    std::weak_ptr<Call> in_hand_;
    std::optional<Instant> closed_;
};

}  // namespace stillclick
