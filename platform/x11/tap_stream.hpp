#pragma once

#include <xcb/record.h>

#include <cstring>
#include <functional>
#include <span>

#include "base/time.hpp"
#include "platform/x11/connection.hpp"

namespace stillclick::x11 {

using Bytes = std::span<const uint8_t>;

/// A structure of the protocol from the bytes at an offset; what is missing reads as zero.
template <class T>
T decode(Bytes bytes, size_t offset = 0) {
    T value{};
    if (offset < bytes.size()) std::memcpy(&value, &bytes[offset], std::min(sizeof value, bytes.size() - offset));
    return value;
}

/// As much of that part as there is.
inline Bytes slice(Bytes bytes, size_t offset, size_t length = SIZE_MAX) {
    return offset < bytes.size() ? bytes.subspan(offset, std::min(length, bytes.size() - offset)) : Bytes();
}

/// One event or request, as it went through the server.
struct Recorded {
    bool request = false;
    uint32_t client = 0;  ///< the base of its resource ids
    Bytes bytes;
};

/// Input, and what gives it its meaning, in the one order in which the server handled them (the RECORD extension).
class RecordStream {
public:
    RecordStream(const DisplayAddress& address, Connection& control);

    int descriptor() const { return data_.descriptor(); }
    /// Whether the stream also has the requests by which programs send each other messages.
    void include_messages(bool wanted);
    /// Makes sure that the next reading has all that the server has handled so far.
    void flush_server();
    /// Hands over what has come. Does not wait.
    void read(const std::function<void(const Recorded&)>& hear);
    /// When the server's clock showed this.
    Instant instant_of(xcb_timestamp_t stamp) const;

private:
    void choose_contents();
    void note_time(xcb_timestamp_t stamp);

    Connection& control_;
    Connection data_;
    xcb_record_context_t context_;
    unsigned replies_ = 0;
    bool messages_ = false;
    xcb_timestamp_t known_stamp_ = 0;
    Instant known_instant_ = Instant::max();
};

}  // namespace stillclick::x11
