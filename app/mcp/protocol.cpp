#include "app/mcp/protocol.hpp"

#include <fmt/core.h>

#include <istream>
#include <nlohmann/json.hpp>

#include "app/mcp/refusal.hpp"
#include "app/mcp/tool_list.hpp"

namespace stillclick {
namespace {

/// The newest comes first.
constexpr std::array known_versions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
constexpr std::string_view version_with_batches = "2025-03-26";
/// From this one on, bad arguments are a tool's error, which the model gets to see, and not the protocol's.
constexpr std::string_view version_with_argument_errors = "2025-11-25";

constexpr size_t longest_line = size_t{1} << 20;
constexpr int deepest_nesting = 64;
constexpr size_t most_waiting = 1000;
/// A pipe of requests closes before they are answered.
constexpr Duration time_after_closing = 10s;

enum Code {
    parse_error = -32700,
    invalid_request = -32600,
    no_such_method = -32601,
    invalid_params = -32602,
    busy = -32603
};

struct RpcError : std::runtime_error {
    RpcError(Code which, const std::string& message) : std::runtime_error(message), code(which) {}
    Code code;
};

Message error_reply(const Message& id, const RpcError& error) {
    return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", error.code}, {"message", error.what()}}}};
}

Message result_reply(const Message& id, const Message& result) {
    return {{"jsonrpc", "2.0"}, {"id", id}, {"result", result}};
}

bool is_id(const Message& id) { return id.is_string() || id.is_number_integer(); }

/// Null if the object lacks it, or is none.
const Message& member(const Message& object, const char* key) {
    static const Message none;
    return object.contains(key) ? object[key] : none;
}

/// Keeps one byte more than the limit, so that a line past it is known. False at the end of the input.
bool read_line(std::istream& in, std::string& line) {
    line.clear();
    for (int byte = in.rdbuf()->sbumpc(); byte != '\n'; byte = in.rdbuf()->sbumpc()) {
        if (byte == std::char_traits<char>::eof()) return !line.empty();
        if (line.size() <= longest_line) line += static_cast<char>(byte);
    }
    return true;
}

Message parsed(const std::string& line) {
    if (line.size() > longest_line) throw RpcError(invalid_request, "the message is longer than the limit of 1 MiB");
    const auto limit_depth = [](int depth, Message::parse_event_t, const Message&) {
        if (depth > deepest_nesting) throw RpcError(invalid_request, "the message is nested too deeply");
        return true;
    };
    // The library's own message would quote the line, which may hold a secret.
    Message message = Message::parse(line, limit_depth, false);
    if (message.is_discarded()) throw RpcError(parse_error, "the line is not JSON in UTF-8");
    return message;
}

}  // namespace

/// The replies to one line. They go out once the last of its calls has let go of this.
class Protocol::Replies {
public:
    Replies(Protocol& protocol, bool is_batch) : protocol_(protocol), is_batch_(is_batch) {}
    Replies(const Replies&) = delete;
    Replies& operator=(const Replies&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): only a lack of memory could throw
    ~Replies() {
        if (!all_.empty()) protocol_.write(is_batch_ ? all_ : all_.front());
    }

    void add(Message reply) {
        const std::scoped_lock lock(mutex_);
        all_.push_back(std::move(reply));
    }

private:
    Protocol& protocol_;
    bool is_batch_;
    std::mutex mutex_;
    Message all_ = Message::array();
};

struct Protocol::Call {
    Message id;
    std::string tool;
    Message arguments;
    std::shared_ptr<Replies> replies;
    std::atomic<bool> cancelled = false;
};

Protocol::Protocol(std::ostream& out, std::string version)
    : out_(out), version_(std::move(version)), agreed_(known_versions[0]) {}

const std::string& Protocol::tool_of(const Call& call) { return call.tool; }

const Message& Protocol::arguments_of(const Call& call) { return call.arguments; }

void Protocol::write(const Message& message) {
    const std::scoped_lock lock(writing_);
    out_ << as_text(message) << '\n' << std::flush;
}

void Protocol::listen(std::istream& in) {
    for (std::string line; read_line(in, line);) {
        if (line.find_first_not_of(" \t\r") != std::string::npos) take_line(line);
    }
    const std::scoped_lock lock(mutex_);
    closed_ = std::chrono::steady_clock::now();
    changed_.notify_all();
}

void Protocol::take_line(const std::string& line) try {
    const Message message = parsed(line);
    const bool is_batch = message.is_array() && !message.empty() && agreed_.load() == version_with_batches;
    const auto replies = std::make_shared<Replies>(*this, is_batch);
    if (!is_batch) return take(message, replies);
    for (const Message& each : message) take(each, replies);
} catch (const RpcError& error) {
    write(error_reply(nullptr, error));
}

void Protocol::take(const Message& message, const std::shared_ptr<Replies>& replies) {
    const Message& id = member(message, "id");
    const Message& method = member(message, "method");
    // This server asks nothing, so a response is to nobody.
    if (!message.contains("method") && (message.contains("result") || message.contains("error"))) return;
    try {
        if (member(message, "jsonrpc") != "2.0" || !method.is_string() || (message.contains("id") && !is_id(id))) {
            throw RpcError(
                invalid_request,
                R"(a request is an object with "jsonrpc": "2.0", a method, and a string or an integer as its id)");
        }
        if (id.is_null()) {
            if (method == "notifications/cancelled") cancel(member(message, "params"));
        } else if (const auto result = result_of(message, replies)) {
            replies->add(result_reply(id, *result));
        }
    } catch (const RpcError& error) {
        replies->add(error_reply(is_id(id) ? id : Message(), error));
    }
}

/// Nothing for the call of a tool, which is answered later.
std::optional<Message> Protocol::result_of(const Message& request, const std::shared_ptr<Replies>& replies) {
    const Message& method = request["method"];
    const Message& params = member(request, "params");
    if (!params.is_null() && !params.is_object()) throw RpcError(invalid_params, "params must be an object");
    if (method == "initialize") return initialize(params);
    if (method == "ping") return Message::object();
    if (method == "tools/list") {
        if (!member(params, "cursor").is_null()) throw RpcError(invalid_params, "there is no such cursor");
        return Message{{"tools", tool_list()}};
    }
    if (method != "tools/call") throw RpcError(no_such_method, "there is no method " + as_text(method));

    const Message& name = member(params, "name");
    const Message& arguments = member(params, "arguments");
    if (!name.is_string() || tool_named(name) == nullptr)
        throw RpcError(invalid_params, "there is no tool " + as_text(name));
    if (!arguments.is_null() && !arguments.is_object()) throw RpcError(invalid_params, "arguments must be an object");
    const std::scoped_lock lock(mutex_);
    if (waiting_.size() == most_waiting)
        throw RpcError(busy, fmt::format("{} calls are waiting already", most_waiting));
    waiting_.emplace_back(new Call{request["id"], name, arguments.is_null() ? Message::object() : arguments, replies});
    changed_.notify_all();
    return {};
}

Message Protocol::initialize(const Message& params) {
    const Message& wanted = member(params, "protocolVersion");
    if (!wanted.is_string()) throw RpcError(invalid_params, "initialize needs a protocolVersion");
    const auto* known = std::ranges::find(known_versions, wanted.get<std::string>());
    agreed_ = known == known_versions.end() ? known_versions[0] : *known;
    return {{"protocolVersion", agreed_.load()},
            {"capabilities", {{"tools", Message::object()}}},
            {"serverInfo", {{"name", "stillclick"}, {"version", version_}}},
            {"instructions", instructions()}};
}

void Protocol::cancel(const Message& params) {
    const Message& id = member(params, "requestId");
    const std::scoped_lock lock(mutex_);
    std::erase_if(waiting_, [&](const auto& call) { return call->id == id; });
    if (const auto call = in_hand_.lock(); call && call->id == id) call->cancelled = true;
}

std::shared_ptr<Protocol::Call> Protocol::next(Duration patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return closed_ || !waiting_.empty(); });
    if (waiting_.empty()) return nullptr;
    std::shared_ptr<Call> call = std::move(waiting_.front());
    waiting_.pop_front();
    in_hand_ = call;
    return call;
}

void Protocol::answer(Call& call, const Message& result) {
    if (call.cancelled) return;
    const Message& content = result["structuredContent"];
    const bool is_protocol_error =
        member(content, "reason") == invalid_arguments && agreed_.load() < version_with_argument_errors;
    call.replies->add(is_protocol_error ? error_reply(call.id, {invalid_params, content["message"]})
                                        : result_reply(call.id, result));
}

bool Protocol::is_over() {
    const std::scoped_lock lock(mutex_);
    return closed_ && waiting_.empty();
}

bool Protocol::is_abandoned() {
    const std::scoped_lock lock(mutex_);
    const auto call = in_hand_.lock();
    return (call && call->cancelled) || (closed_ && std::chrono::steady_clock::now() > *closed_ + time_after_closing);
}

}  // namespace stillclick
