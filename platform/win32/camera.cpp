#include "platform/win32/camera.hpp"

namespace stillclick::win32 {

void Camera::reserve(Size size) {
    if (size.width <= film_.cols && size.height <= film_.rows) return;
    size = {std::max(size.width, film_.cols), std::max(size.height, film_.rows)};
    // A height below zero puts the top row first.
    const BITMAPINFO format{{sizeof(BITMAPINFOHEADER), size.width, -size.height, 1, 32, BI_RGB}};
    void* pixels = nullptr;
    Owned<HBITMAP, DeleteObject> larger(CreateDIBSection(nullptr, &format, DIB_RGB_COLORS, &pixels, nullptr, 0));
    if (!larger || SelectObject(context_.get(), larger.get()) == nullptr) fail("make room for a screenshot");
    bitmap_ = std::move(larger);
    film_ = Image(size, CV_8UC4, pixels);
}

Image Camera::shoot(const Rect& box) {
    reserve(box.size());
    const Point from = box.tl() + virtual_screen().tl();
    const auto release = [](HDC context) { ReleaseDC(nullptr, context); };
    const std::unique_ptr<HDC__, decltype(release)> screen(GetDC(nullptr));
    if (!BitBlt(context_.get(), 0, 0, box.width, box.height, screen.get(), from.x, from.y, SRCCOPY))
        fail("read the screen");
    GdiFlush();
    Image shot = film_(Rect({}, box.size()));
    cv::bitwise_or(shot, cv::Scalar(0, 0, 0, 255), shot);
    return shot;
}

}  // namespace stillclick::win32
