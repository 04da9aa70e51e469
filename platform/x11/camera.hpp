#pragma once

#include <functional>

#include "platform/region.hpp"
#include "platform/x11/link.hpp"

namespace stillclick::x11 {

/// Reads pixels, through shared memory where the server is on this machine.
class Camera {
public:
    /// Throws MachineError unless the screen has 24-bit colour.
    explicit Camera(Link& link);
    ~Camera();
    Camera(const Camera&) = delete;
    Camera& operator=(const Camera&) = delete;

    /// An image for each box of the window, valid until the next call. One is empty if the window has moved or gone.
    std::vector<Image> shoot(xcb_window_t window, const Region& boxes);

private:
    void reserve(size_t size);
    void release();
    std::vector<Image> shoot_shared(xcb_window_t window, const Region& boxes);
    std::vector<Image> shoot_remote(xcb_window_t window, const Region& boxes);

    Link& link_;
    bool shared_;
    uint32_t segment_ = 0;
    std::span<uint8_t> memory_;
};

}  // namespace stillclick::x11
