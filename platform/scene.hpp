#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "schema/journal.hpp"

namespace stillclick {

/// 0 is no window.
using WindowId = uint64_t;

enum class WindowKind {
    main,
    dialog,
    popup,    ///< a menu, a drop-down list or any other window that no window manager frames
    tooltip,  ///< or a drag icon: a pop-up that says it is one
    screen,   ///< all that no other window is known to hold, where the platform lists none; it has no title
};

struct Window {
    WindowId id = 0;
    bool ours = false;  ///< of the app or of a process that it started
    WindowKind kind = WindowKind::main;
    bool modal = false;
    bool splash = false;  ///< it says that it only shows while its program starts
    WindowId owner = 0;   ///< the window that a dialog or pop-up belongs to, if it says
    int process = 0;
    std::string title;  ///< for another program's window, only the name of that program
    Rect box;           ///< the part of its content that is on the screen, without frame and shadow
    Rect outer;         ///< all that it hides or takes input in, frame included
    /// What the screen shows in `box`, and black where any other window hides it. Empty for other programs' windows.
    Image pixels;
    /// Where `pixels` differ from those in the scene before, in the window. If nowhere, the two share their buffer.
    std::vector<Rect> changed;
    bool inferred = false;                ///< all of this was worked out from the pixels of its frame
    std::vector<Screenshot::Pane> frame;  ///< those pixels, as evidence
};

/// The screen at one moment.
struct Scene {
    Size size;
    std::vector<Window> windows;  ///< all that are shown, topmost first
    WindowId focus = 0;           ///< the window that keys would go to
    Point pointer;
};

}  // namespace stillclick
