#include "platform/x11/camera.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <xcb/shm.h>

#include <bit>

#include "base/errors.hpp"
#include "platform/posix/descriptor.hpp"

namespace stillclick::x11 {
namespace {

constexpr size_t pixel_size = 4;

/// Memory that is passed as a descriptor, unlike a System V segment, cannot outlive the two processes.
bool can_pass_memory(const Link& link) {
    sockaddr_storage address{};
    socklen_t size = sizeof address;
    getsockname(link.descriptor(), reinterpret_cast<sockaddr*>(&address), &size);
    const auto* extension = xcb_get_extension_data(link.get(), &xcb_shm_id);
    if (address.ss_family != AF_UNIX || !extension || !extension->present) return false;
    const auto version = link.reply(xcb_shm_query_version_reply, xcb_shm_query_version(link.get()));
    return version && (version->major_version > 1 || version->minor_version >= 2);
}

Image opaque(Size size, uint8_t* pixels) {
    // Four at a time, which compilers turn into one instruction.
    const std::span words(reinterpret_cast<uint32_t*>(pixels), size.area());
    size_t at = 0;
    for (; at + 4 <= words.size(); at += 4) {
        for (size_t lane = 0; lane < 4; ++lane) words[at + lane] |= 0xff000000;
    }
    for (; at < words.size(); ++at) words[at] |= 0xff000000;
    return {size, CV_8UC4, pixels};
}

bool true_colour(uint8_t depth) { return depth == 24 || depth == 32; }

}  // namespace

Camera::Camera(Link& link) : link_(link), shared_(can_pass_memory(link)) {
    if (!true_colour(link.screen().root_depth)) {
        throw MachineError(fmt::format("the screen has {}-bit colour, and 24-bit is needed", link.screen().root_depth));
    }
}

Camera::~Camera() { release(); }

void Camera::release() {
    if (memory_.empty()) return;
    xcb_shm_detach(link_.get(), segment_);
    munmap(memory_.data(), memory_.size());
    memory_ = {};
}

void Camera::reserve(size_t size) {
    if (size <= memory_.size()) return;
    release();
    size = std::bit_ceil(size);
    const posix::Descriptor file(memfd_create("pixels", MFD_CLOEXEC));
    if (ftruncate(file.get(), static_cast<off_t>(size)) != 0) posix::fail("make shared memory");
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (memory == MAP_FAILED) posix::fail("map shared memory");
    memory_ = {static_cast<uint8_t*>(memory), size};
    segment_ = xcb_generate_id(link_.get());
    // xcb closes the descriptor that it is given.
    xcb_shm_attach_fd(link_.get(), segment_, dup(file.get()), 0);
}

std::vector<Image> Camera::shoot(xcb_window_t window, const Region& boxes) {
    return shared_ ? shoot_shared(window, boxes) : shoot_remote(window, boxes);
}

std::vector<Image> Camera::shoot_shared(xcb_window_t window, const Region& boxes) {
    std::vector<size_t> offsets{0};
    for (const Rect& box : boxes) offsets.push_back(offsets.back() + box.area() * pixel_size);
    reserve(offsets.back());
    std::vector<xcb_shm_get_image_cookie_t> asked;
    for (const Rect& box : boxes) {
        asked.push_back(xcb_shm_get_image(link_.get(), window, box.x, box.y, box.width, box.height, ~0U,
                                          XCB_IMAGE_FORMAT_Z_PIXMAP, segment_, offsets[asked.size()]));
    }
    std::vector<Image> images(boxes.size());
    for (size_t index = 0; index < boxes.size(); ++index) {
        const auto shot = link_.reply(xcb_shm_get_image_reply, asked[index]);
        if (shot && true_colour(shot->depth)) images[index] = opaque(boxes[index].size(), &memory_[offsets[index]]);
    }
    return images;
}

std::vector<Image> Camera::shoot_remote(xcb_window_t window, const Region& boxes) {
    std::vector<Image> images;
    for (const Rect& box : boxes) {
        const auto shot = link_.reply(xcb_get_image_reply, xcb_get_image(link_.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, window,
                                                                         box.x, box.y, box.width, box.height, ~0U));
        const bool usable = shot && true_colour(shot->depth);
        images.push_back(usable ? opaque(box.size(), xcb_get_image_data(shot.get())).clone() : Image());
    }
    return images;
}

}  // namespace stillclick::x11
