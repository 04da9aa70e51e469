#pragma once

#include <sys/mman.h>
#include <new>
#include <type_traits>
#include "platform/posix/descriptor.hpp"

namespace stillclick::posix {

/// A value that this process shares with its helpers.
template <class T>
class Shared {
    static_assert(std::is_trivially_destructible_v<T>);

public:
    Shared() : memory_(memfd_create("stillclick", MFD_CLOEXEC)) {
        if (ftruncate(memory_.get(), sizeof(T)) != 0) fail("make shared memory");
        value_ = new (mapped()) T;
    }
    /// In a helper: the value whose descriptor() it was given.
    explicit Shared(int given) : memory_(given), value_(static_cast<T*>(mapped())) {}
    ~Shared() { munmap(value_, sizeof(T)); }
    Shared(const Shared&) = delete;
    Shared& operator=(const Shared&) = delete;

    T& operator*() const { return *value_; }
    T* operator->() const { return value_; }
    int descriptor() const { return memory_.get(); }

private:
    void* mapped() const {
        void* address = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED, memory_.get(), 0);
        if (address == MAP_FAILED) fail("map memory");
        return address;
    }

    Descriptor memory_;
    T* value_;
};

}  // namespace stillclick::posix
