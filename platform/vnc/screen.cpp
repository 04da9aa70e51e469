#include "platform/vnc/screen.hpp"

#include "base/image_pool.hpp"

namespace stillclick::vnc {
namespace {

constexpr WindowId only_window = 1;

Image opaque(const cv::Mat& pixels) {
    Image image = pixels.clone();
    for (int y = 0; y < image.rows; ++y) {
        for (int x = 0; x < image.cols; ++x) image.ptr<cv::Vec4b>(y)[x][3] = 255;
    }
    return image;
}

}  // namespace

/// Gives the part of `behind_` that may be shown now.
Region VncScreen::take_in() {
    const Rect area = input_.area();
    const Region damage = shifted(clipped(client_.take_damage(), {area}), -area.tl());
    for (const Rect& box : damage) add_roughly(behind_, box);
    if (viewer_ != nullptr) viewer_->paint(received(), damage);
    return steering_ != nullptr && !client_.sends_cursor() ? without(behind_, steering_->cursor_places()) : behind_;
}

Scene VncScreen::look() {
    client_.catch_up();
    Region due = take_in();
    const Image now = received();
    Window window{
        .id = only_window, .ours = true, .kind = WindowKind::screen, .box = bounds(now), .outer = bounds(now)};
    if (shown_.size() != now.size()) {
        shown_ = opaque(now);
        window.changed = {window.box};
        behind_.clear();
        due.clear();
    }
    for (const Rect& box : due) {
        const Image fresh = opaque(now(box));
        const Region changes = shifted(changed_boxes(shown_(box), fresh), box.tl());
        if (changes.empty()) continue;
        if (window.changed.empty()) {
            const Image before = std::exchange(shown_, pooled_image(now.size()));
            before.copyTo(shown_);
        }
        fresh.copyTo(shown_(box));
        window.changed.insert(window.changed.end(), changes.begin(), changes.end());
    }
    behind_ = without(behind_, due);
    window.pixels = shown_;
    return {.size = now.size(), .windows = {window}, .focus = only_window, .pointer = input_.pointer()};
}

bool VncScreen::wait_for_change(Instant deadline) {
    for (const posix::Limit limit{deadline};;) {
        if (steering_ != nullptr) steering_->follow();
        if (!take_in().empty()) return true;
        if (limit.reached()) return false;
        client_.wait(deadline, viewer_ != nullptr ? viewer_->descriptor() : -1);
    }
}

}  // namespace stillclick::vnc
