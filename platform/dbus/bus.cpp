#include "platform/dbus/bus.hpp"

#include <cerrno>

namespace stillclick::dbus {

bool Message::enter() const {
    char type = 0;
    const char* contents = nullptr;
    return message_ && sd_bus_message_peek_type(get(), &type, &contents) > 0 && contents &&
           sd_bus_message_enter_container(get(), type, contents) > 0;
}

void Message::leave() const {
    while (sd_bus_message_at_end(get(), 0) == 0 && sd_bus_message_skip(get(), nullptr) > 0) continue;
    sd_bus_message_exit_container(get());
}

char Message::unwrap() const {
    char type = 0;
    if (!message_ || sd_bus_message_peek_type(get(), &type, nullptr) <= 0) return 0;
    return type == SD_BUS_TYPE_VARIANT && enter() ? unwrap() : type;
}

std::string Message::text() const {
    const char* text = "";
    if (unwrap() == SD_BUS_TYPE_STRING) read("s", &text);
    return text;
}

std::optional<int64_t> Message::number() const {
    const char type = unwrap();
    if (uint8_t byte = 0; type == 'y' && read("y", &byte)) return byte;
    if (uint32_t whole = 0; type == 'u' && read("u", &whole)) return whole;
    if (int32_t value = 0; (type == 'i' && read("i", &value)) || (type == 'b' && read("b", &value))) return value;
    return std::nullopt;
}

std::optional<Object> Message::object() const {
    const char* owner = nullptr;
    const char* path = nullptr;
    if (unwrap() != SD_BUS_TYPE_STRUCT || !read("(so)", &owner, &path)) return std::nullopt;
    return Object{owner, path};
}

Message Pending::get() {
    while (!state_->reply) bus_->advance();
    return std::move(*state_->reply);
}

Bus::Bus(const std::string& address, bool monitor) {
    sd_bus* bus = nullptr;
    sd_bus_new(&bus);
    bus_.reset(bus);
    if (!bus || sd_bus_set_address(bus, address.c_str()) < 0 || sd_bus_set_bus_client(bus, 1) < 0 ||
        sd_bus_set_monitor(bus, monitor) < 0 || sd_bus_start(bus) < 0) {
        throw NoAnswer("cannot connect to the bus at '" + address + "'");
    }
}

Message Bus::new_call(const Object& object, const char* interface, const char* method) {
    sd_bus_message* request = nullptr;
    sd_bus_message_new_method_call(bus_.get(), &request, object.owner.c_str(), object.path.c_str(), interface, method);
    return Message(request);
}

Pending Bus::send(const Message& request) {
    if (!is_open()) throw NoAnswer("the bus has closed");
    const auto keep = [](sd_bus_message* reply, void* state, sd_bus_error*) {
        const bool failed = sd_bus_message_is_method_error(reply, nullptr) > 0;
        static_cast<Pending::State*>(state)->reply.emplace(failed ? nullptr : sd_bus_message_ref(reply));
        return 1;
    };
    Pending pending(*this);
    Pending::State& state = *pending.state_;
    // The library's own time-out is turned off, since it would pass for an error reply.
    if (!request || sd_bus_call_async(bus_.get(), &state.slot, request.get(), keep, &state, UINT64_MAX) < 0) {
        state.reply.emplace();
    }
    return pending;
}

void Bus::advance() {
    const auto left = std::chrono::ceil<std::chrono::microseconds>(deadline_ - std::chrono::steady_clock::now());
    if (left.count() <= 0) throw NoAnswer("no answer came in time");
    // Left to itself, the library would answer a call that a monitor overhears with an error.
    sd_bus_message* other = nullptr;
    int result = sd_bus_process(bus_.get(), &other);
    sd_bus_message_unref(other);
    if (result == 0) result = sd_bus_wait(bus_.get(), left.count());
    if ((result < 0 && result != -EINTR) || !is_open()) throw NoAnswer("the bus has closed");
}

Message Bus::next() {
    sd_bus_message* message = nullptr;
    while (sd_bus_process(bus_.get(), &message) > 0 && !message) continue;
    return Message(message);
}

}  // namespace stillclick::dbus
