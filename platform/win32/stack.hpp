#pragma once

#include <map>

#include "platform/win32/api.hpp"

namespace stillclick::win32 {

/// Whether a process's windows count as the app's. Any thread may ask.
using Ownership = std::function<bool(int process)>;

struct TopLevel {
    Window window;  ///< without pixels
    Rect hides;     ///< `outer` without the invisible border that resizes it
};

/// The top-level windows, hidden ones too, topmost first.
std::vector<HWND> top_level_windows();

/// It asks the program nothing, and so does not hang with it.
std::string title_of(HWND window);

/// Not hidden, and not on another virtual desktop. It may be minimised.
bool is_present(HWND window);

class Stack {
public:
    explicit Stack(Ownership ours) : ours_(std::move(ours)) {}

    /// The windows that are on the screen now, topmost first.
    std::vector<TopLevel> shown();

private:
    struct Maker {
        bool ours = false;
        std::string program;
    };
    /// A window does not outlive its process, so what is known of the pair stays true.
    using Makers = std::map<std::pair<HWND, int>, Maker>;

    Ownership ours_;
    Makers makers_;
};

}  // namespace stillclick::win32
