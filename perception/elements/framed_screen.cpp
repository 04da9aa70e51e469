#include "perception/elements/framed_screen.hpp"

#include <utility>

#include "base/image_pool.hpp"

namespace stillclick {
namespace {

constexpr WindowId backdrop_id = 1;

}  // namespace

Region FramedScreen::Cutting::renew(const Image& screen, const Region& changed, const Rect& new_box,
                                    const Region& covers) {
    const Region now_visible = without({new_box}, covers);
    const bool is_in_place = new_box == box && now_visible == visible;
    const Region touched = shifted(clipped(changed, now_visible), -new_box.tl());
    if (is_in_place && touched.empty()) return {};
    const Image fresh = pooled_image(new_box.size());
    for (const Rect& piece : without({new_box}, now_visible)) fresh(piece - new_box.tl()) = cv::Scalar(0, 0, 0, 255);
    for (const Rect& piece : now_visible) screen(piece).copyTo(fresh(piece - new_box.tl()));
    Region changes = is_in_place ? touched : changed_boxes(pixels, fresh);
    box = new_box;
    visible = now_visible;
    if (!changes.empty()) pixels = fresh;
    return changes;
}

Scene FramedScreen::look() {
    // The picture has aged by the time a title is read, so another is taken.
    constexpr int most_looks = 3;
    Scene scene;
    Region changed;
    for (int looks = 1;; ++looks) {
        scene = bare_.look();
        const Window& whole = scene.windows.front();
        changed.insert(changed.end(), whole.changed.begin(), whole.changed.end());
        if (whole.changed.empty() || !frames_.update(whole.pixels, whole.changed) || looks == most_looks) break;
    }
    const Image screen = scene.windows.front().pixels;
    scene.windows.clear();
    for (const FrameStack::Entry& entry : frames_.entries()) {
        scene.windows.push_back({.id = entry.id,
                                 .kind = entry.kind,
                                 .title = entry.title.text,
                                 .box = entry.frame.inner,
                                 .outer = entry.frame.outer});
    }
    scene.windows.push_back(
        {.id = backdrop_id, .kind = WindowKind::screen, .box = bounds(screen), .outer = bounds(screen)});
    scene.focus = std::max(frames_.focus(), backdrop_id);

    std::map<WindowId, Cuttings> before = std::exchange(cuttings_, {});
    Region covers;
    for (Window& window : scene.windows) {
        auto& [content, frame] = cuttings_[window.id] = std::move(before[window.id]);
        window.ours = window.inferred = true;
        window.changed = content.renew(screen, changed, window.box, covers);
        window.pixels = content.pixels;
        if (window.kind == WindowKind::screen) continue;
        covers.push_back(window.box);
        frame.renew(screen, changed, window.outer, covers);
        window.frame = {{window.outer, frame.pixels}};
        covers.back() = window.outer;
    }
    return scene;
}

}  // namespace stillclick
