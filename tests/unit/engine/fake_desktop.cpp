#include "fake_desktop.hpp"

#include "base/text.hpp"
#include "perception/vision/compare.hpp"
#include "support/drawing.hpp"

namespace stillclick::testing {
namespace {

Image draw(const FakeWindow& window) {
    Image image(window.box.size(), CV_8UC4, cv::Scalar(240, 240, 240, 255));
    for (const FakeItem& item : window.items) {
        (item.on_click ? draw_button : draw_label)(image, item.box, item.text, "DejaVu Sans 15px");
    }
    return image;
}

}  // namespace

void FakeDesktop::every(Duration period, const std::function<void()>& event) {
    after(period, [=, this] {
        event();
        every(period, event);
    });
}

Scene FakeDesktop::look() {
    Scene scene{.size = {800, 600}, .focus = focus, .pointer = pointer_};
    for (const FakeWindow& fake : windows) {
        Window window{.id = fake.id,
                      .ours = fake.ours,
                      .kind = fake.kind,
                      .modal = fake.modal,
                      .title = fake.title,
                      .box = fake.box,
                      .outer = fake.box};
        if (fake.ours) {
            Image pixels = draw(fake);
            for (const Window& above : scene.windows) {
                const Rect hidden = above.outer & fake.box;
                if (!hidden.empty()) pixels(hidden - fake.box.tl()).setTo(cv::Scalar(0, 0, 0, 255));
            }
            Image& last = shown_[fake.id];
            window.changed = last.size() == pixels.size() ? differences(last, pixels) : std::vector{bounds(pixels)};
            if (!window.changed.empty()) last = pixels;
            window.pixels = last;
        }
        scene.windows.push_back(window);
    }
    return scene;
}

bool FakeDesktop::wait_for_change(Instant deadline) {
    if (agenda_.empty() || agenda_.begin()->first > deadline) {
        now_ = std::max(now_, deadline);
        return false;
    }
    const auto event = agenda_.extract(agenda_.begin());
    now_ = std::max(now_, event.key());
    event.mapped()();
    now_ += 1us;
    return true;
}

void FakeDesktop::frozen(const std::function<void()>& act) {
    now_ += 1ms;
    if (before_freeze) before_freeze();
    act();
}

void FakeDesktop::button(Button /*button*/, bool down) {
    if (down) return;
    if (!recording_ && !intended_) received.emplace_back("input that the journal was not told of");
    const auto window = std::ranges::find_if(windows, [&](const FakeWindow& w) { return w.box.contains(pointer_); });
    for (const FakeItem& item : window == windows.end() || !window->ours ? std::vector<FakeItem>{} : window->items) {
        if (!item.on_click || !touches(item.box, pointer_ - window->box.tl())) continue;
        received.push_back("click " + item.text);
        return after(1ms, item.on_click);
    }
    received.emplace_back("stray click");
}

void FakeDesktop::type(std::u32string_view text) { received.push_back("type " + to_utf8(text)); }

void FakeDesktop::key(std::string_view name, bool down) {
    if (down) received.push_back("press " + std::string(name));
}

std::vector<Widget> FakeDesktop::in(const Window& /*window*/, Instant /*deadline*/) {
    ++tree_reads;
    return {};
}

void FakeDesktop::point_at(Point point) {
    move(point);
    heard_.push_back({now_, PointerMoved{point}});
}

Recording FakeDesktop::record_clicks(const std::vector<Point>& points, std::optional<std::string> account,
                                     Duration pause) {
    Duration time = 2s;
    for (const Point point : points) {
        after(time, [=, this] { point_at(point); });
        for (const bool down : {true, false}) {
            after(time + (down ? 300ms : 360ms), [=, this] {
                heard_.push_back({now_, ButtonChanged{point, Button::left, down}});
                button(Button::left, down);
            });
        }
        time += pause;
    }
    after(time + 500ms, [this] { ending = "exited with status 0"; });
    recording_ = true;
    Recording recording;
    const auto keep = [&](const Script&, const Files& files) {
        for (const auto& [name, content] : files) recording.files[name] = content;
    };
    recording.script =
        record({*this, *this, *this, *this, this}, *this, {.account = std::move(account), .on_progress = keep});
    return recording;
}

RunResult FakeDesktop::replay(const Recording& recording) {
    return play(recording.script, MemoryPictures(recording.files), desktop(), *this, {.timeout = 2s}).result;
}

}  // namespace stillclick::testing
