#pragma once

#include <systemd/sd-bus.h>

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/time.hpp"

namespace stillclick::dbus {

/// The bus is out of reach, or an answer did not come by the deadline.
struct NoAnswer : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Object {
    std::string owner;
    std::string path;
    bool operator==(const Object&) const = default;
};

inline const Object daemon{"org.freedesktop.DBus", "/org/freedesktop/DBus"};

/// Reads its arguments front to back. An error reply, like a message of another shape, has nothing to read.
class Message {
public:
    /// Takes over the reference.
    explicit Message(sd_bus_message* message = nullptr) : message_(message) {}

    sd_bus_message* get() const { return message_.get(); }
    explicit operator bool() const { return message_ != nullptr; }

    template <class... Values>
    bool read(const char* signature, Values*... values) const {
        return message_ && sd_bus_message_read(get(), signature, values...) > 0;
    }
    void skip(const char* signature) const { sd_bus_message_skip(get(), signature); }
    /// Steps into the array, structure or variant that comes next.
    bool enter() const;
    /// Steps out of it, past whatever is left of it.
    void leave() const;

    // These look inside a variant by themselves, so they serve for properties too.
    std::string text() const;
    /// Any integer of up to 32 bits, or a truth value.
    std::optional<int64_t> number() const;
    /// The pair of a bus name and a path.
    std::optional<Object> object() const;

private:
    /// The type of the next argument, or of the value in it if that is a variant; 0 if there is none.
    char unwrap() const;

    struct Unref {
        void operator()(sd_bus_message* message) const { sd_bus_message_unref(message); }
    };
    std::unique_ptr<sd_bus_message, Unref> message_;
};

class Bus;

/// The answer to a call that is under way. Make all the calls first and then get the answers: they share one wait.
class Pending {
public:
    /// Can be had once. Throws NoAnswer.
    Message get();

private:
    friend class Bus;
    struct State {
        ~State() { sd_bus_slot_unref(slot); }
        sd_bus_slot* slot = nullptr;
        std::optional<Message> reply;
    };
    explicit Pending(Bus& bus) : bus_(&bus) {}

    Bus* bus_;
    std::unique_ptr<State> state_ = std::make_unique<State>();
};

/// A connection that never blocks past its deadline, for one thread at a time.
class Bus {
public:
    /// A monitor hears the messages of others once it has asked for them, and answers none. Throws NoAnswer.
    explicit Bus(const std::string& address, bool monitor = false);

    void set_deadline(Instant deadline) { deadline_ = deadline; }
    bool is_open() const { return sd_bus_is_open(bus_.get()) > 0; }
    int descriptor() const { return sd_bus_get_fd(bus_.get()); }

    /// `signature` and `arguments` are as for sd_bus_message_append.
    template <class... Arguments>
    Pending call(const Object& object, const char* interface, const char* method, const char* signature = "",
                 Arguments... arguments) {
        const Message request = new_call(object, interface, method);
        if (request) sd_bus_message_append(request.get(), signature, arguments...);
        return send(request);
    }
    Pending property(const Object& object, const char* interface, const char* name) {
        return call(object, "org.freedesktop.DBus.Properties", "Get", "ss", interface, name);
    }

    /// The next message that is no answer to a call of ours, if one has come. Does not wait.
    Message next();

private:
    friend class Pending;
    Message new_call(const Object& object, const char* interface, const char* method);
    Pending send(const Message& request);
    void advance();

    std::unique_ptr<sd_bus, sd_bus* (*)(sd_bus*)> bus_{nullptr, sd_bus_close_unref};
    Instant deadline_;
};

}  // namespace stillclick::dbus
