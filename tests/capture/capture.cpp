// Adds to the corpus in tests/unit/elements: starts an app in a sandbox, clicks at the given points, and saves the
// pixels and the accessibility tree of its topmost window.
//
//     build/capture NAME SECONDS_TO_START [X Y]... -- APP...

#include <fmt/core.h>

#include <thread>

#include "base/files.hpp"
#include "platform/session.hpp"
#include "support/tree_file.hpp"

using namespace stillclick;

int main(int count, char** arguments) try {
    const std::vector<std::string> words(arguments + 1, arguments + count);
    const auto dashes = std::ranges::find(words, "--");
    const auto session = open_session({.screen = {.size = {1280, 800}}});
    const Desktop desktop = session->start({std::min(dashes + 1, words.end()), words.end()});
    const auto topmost = [&] {
        for (const Window& window : desktop.screen.look().windows) {
            if (window.ours && window.kind != WindowKind::tooltip) return window;
        }
        throw std::runtime_error("the app shows no window: " + desktop.app.output());
    };
    std::this_thread::sleep_for(std::chrono::seconds(std::stoi(words.at(1))));
    // A browser begins to build its tree when it is first asked for it.
    desktop.widgets->in(topmost(), desktop.clock.now() + 10s);
    for (auto word = words.begin() + 2; word + 1 < dashes; word += 2) {
        desktop.input.move({std::stoi(word[0]), std::stoi(word[1])});
        for (const bool down : {true, false}) desktop.input.button(Button::left, down);
        std::this_thread::sleep_for(1s);
    }
    std::this_thread::sleep_for(1s);
    const Window window = topmost();
    const Instant began = desktop.clock.now();
    const std::vector<Widget> widgets = desktop.widgets->in(window, began + 10s);
    fmt::print("{}: {} widgets in {:.0f} ms\n", window.title, widgets.size(),
               milliseconds(desktop.clock.now() - began));
    write_file(words[0] + ".png", encode_png(window.pixels));
    write_file(words[0] + ".json", testing::encode_widgets(widgets));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
