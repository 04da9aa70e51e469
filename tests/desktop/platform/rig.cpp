#include "rig.hpp"

#include <ranges>

#include "base/text.hpp"

namespace stillclick::testing {

Window Rig::open(const Command& command, const SessionOptions& options) {
    launch(command, options);
    if (server_) {
        return *first_window(until("a window with the focus", [](const Scene& scene) {
            return scene.focus == scene.windows[0].id && !scene.windows[0].title.empty();
        }));
    }
    const WindowId id = first_window(until("a window", [](const Scene& scene) { return first_window(scene); }))->id;
    desktop_->windows->bring_forward(id);
    return *first_window(until("the focus", [&](const Scene& scene) { return scene.focus == id; }));
}

Window Rig::open(const Fixture& fixture) {
    const WindowId id = open(fixture.command()).id;
    fixture.place("window");
    if (desktop_->windows != nullptr)
        wait_until("the app answers", [&] { return desktop_->windows->caught_up(id, in(patience)) == Answer::yes; });
    return *first_window(desktop_->screen.look());
}

void Rig::close() {
    desktop_.reset();
    session_.reset();
}

Scene Rig::until(const std::string& what, const std::function<bool(const Scene&)>& wanted) {
    const Instant deadline = in(patience);
    do {
        if (Scene scene = desktop_->screen.look(); wanted(scene)) return scene;
    } while (desktop_->screen.wait_for_change(deadline) && in(0s) < deadline);
    throw std::runtime_error("waited in vain for " + what + "; the app wrote:\n" + desktop_->app.output());
}

void Rig::click(Point at, Button button) {
    Input& input = desktop_->input;
    input.move(at);
    input.button(button, true);
    input.button(button, false);
    if (!input.delivered(in(patience))) throw std::runtime_error("a click was not delivered");
}

void Rig::type(const std::string& text) {
    const std::u32string characters = to_utf32(text);
    for (std::u32string_view rest = characters; !rest.empty();) {
        const size_t count = desktop_->input.prepare(rest, in(patience));
        if (count == 0) throw std::runtime_error("the keyboard could not be prepared");
        desktop_->screen.frozen([&] { desktop_->input.type(rest.substr(0, count)); });
        rest.remove_prefix(count);
    }
}

void Rig::press(const std::string& chord) {
    const Chord parsed = Chord::parse(chord);
    if (const std::u32string key = to_utf32(parsed.key); key.size() == 1) desktop_->input.prepare(key, in(patience));
    std::vector<std::string> keys = parsed.modifiers.keys();
    keys.push_back(parsed.key);
    for (const std::string& key : keys) desktop_->input.key(key, true);
    for (const std::string& key : std::views::reverse(keys)) desktop_->input.key(key, false);
}

const Window* first_window(const Scene& scene, bool ours) {
    const auto found = std::ranges::find(scene.windows, ours, &Window::ours);
    return found == scene.windows.end() ? nullptr : &*found;
}

std::string mixed_text() {
    std::u32string text;
    for (char32_t index = 0; index < 200; ++index) {
        text += index % 9 == 0 ? U'😀' + index / 9 : index % 11 == 0 ? U"aÉéZ"[index % 4] : U'一' + index * 37;
    }
    return to_utf8(text);
}

}  // namespace stillclick::testing
