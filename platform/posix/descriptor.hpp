#pragma once

#include <unistd.h>

#include <string_view>
#include <utility>

namespace stillclick::posix {

/// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() { close(); }

    int get() const { return number_; }
    void close() {
        if (number_ >= 0) ::close(std::exchange(number_, -1));
    }

private:
    int number_;
};

struct Pipe {
    Pipe();
    Descriptor reader;
    Descriptor writer;
};

/// Throws MachineError, saying "cannot `what`" and the reason in errno.
[[noreturn]] void fail(std::string_view what);

}  // namespace stillclick::posix
