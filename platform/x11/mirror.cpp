#include "platform/x11/mirror.hpp"

#include <xcb/damage.h>

namespace stillclick::x11 {
namespace {

/// A window whose content the server keeps is not asked to draw again, so the wait for that has an end.
constexpr Duration time_to_repaint = 250ms;

Image black(Size size) { return {size, CV_8UC4, cv::Scalar(0, 0, 0, 255)}; }

}  // namespace

Mirror::Mirror(Link& link, xcb_window_t window)
    : link_(link), window_(window), damage_id_(xcb_generate_id(link.get())) {
    xcb_damage_create(link_.get(), damage_id_, window_, XCB_DAMAGE_REPORT_LEVEL_DELTA_RECTANGLES);
}

Mirror::~Mirror() { xcb_damage_destroy(link_.get(), damage_id_); }

Instant Mirror::due() const {
    if (!damage_.empty()) return Instant::min();
    return view_.unpainted.empty() ? Instant::max() : view_.patience;
}

void Mirror::refresh(const TopLevel& top, const Cover& cover, Camera& camera) {
    const Rect box = top.window.box - top.origin;
    const Region open = shifted(without(clipped(top.hides, {top.window.box}), cover.all), -top.origin);
    const Region foreign = shifted(clipped(cover.foreign, {top.window.box}), -top.origin);

    Region unpainted = posix::now() < view_.patience ? view_.unpainted : Region();
    if (const Region freed = without(view_.foreign, foreign); !freed.empty()) {
        unpainted = without(unpainted, freed);
        unpainted.insert(unpainted.end(), freed.begin(), freed.end());
        view_.patience = posix::now() + time_to_repaint;
    }
    view_.unpainted = clipped(without(unpainted, damage_), open);
    view_.foreign = foreign;
    const Region visible = without(open, view_.unpainted);

    Region wanted = damage_;
    if (box != view_.box) {
        view_.box = box;
        view_.pixels = black(box.size());
        view_.visible.clear();
        touched_ = {bounds(view_.pixels)};
        copier_ = {};
    }
    if (visible != view_.visible) {
        for (const Rect& area : without(visible, view_.visible)) add_roughly(wanted, area);
        for (const Rect& area : without(view_.visible, visible)) paint(area, black(area.size()));
        view_.visible = visible;
    }
    if (!damage_.empty()) xcb_damage_subtract(link_.get(), damage_id_, XCB_NONE, XCB_NONE);
    for (const Rect& area : std::exchange(damage_, {})) add_roughly(damage_read_, area);

    wanted = clipped(wanted, {box});
    const std::vector<Image> shots = camera.shoot(window_, wanted);
    for (size_t index = 0; index < shots.size(); ++index) {
        if (shots[index].empty()) continue;
        for (const Rect& area : clipped(visible, {wanted[index]})) paint(area, shots[index](area - wanted[index].tl()));
    }
    link_.send();
}

void Mirror::paint(const Rect& area, const Image& source) {
    const Rect place = area - view_.box.tl();
    if (view_.pixels.data == published_.pixels.data) {
        if (equal_pixels(view_.pixels(place), source)) return;
        view_.pixels = copier_.copy_of(view_.pixels);
    }
    source.copyTo(view_.pixels(place));
    add_roughly(touched_, place);
    copier_.changed(place);
}

void Mirror::discard() {
    view_ = published_;
    touched_.clear();
    for (const Rect& area : std::exchange(damage_read_, {})) damaged(area);
}

void Mirror::publish(Window& window) {
    if (view_.pixels.size() != published_.pixels.size()) {
        window.changed = {bounds(view_.pixels)};
    } else {
        for (const Rect& area : touched_) {
            const Region found = shifted(changed_boxes(view_.pixels(area), published_.pixels(area)), area.tl());
            window.changed.insert(window.changed.end(), found.begin(), found.end());
        }
        if (window.changed.empty()) view_.pixels = published_.pixels;
    }
    window.pixels = view_.pixels;
    published_ = view_;
    touched_.clear();
    damage_read_.clear();
}

}  // namespace stillclick::x11
