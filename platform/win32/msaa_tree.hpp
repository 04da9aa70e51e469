#pragma once

// clang-format off
#include "platform/win32/api.hpp"
#include <ole2.h>
#include <oleacc.h>
// clang-format on

#include "platform/widgets.hpp"

namespace stillclick::win32 {

/// An object of Active Accessibility, or one of the simple children that an object answers for.
struct Element {
    std::shared_ptr<IAccessible> object;
    LONG child = CHILDID_SELF;

    VARIANT id() const;
};

struct Described {
    Widget widget;  ///< its box is in Windows' coordinates, and its handle is the window with the way down from it
    Element element;
};

/// What the window shows, parents before children; nothing if the limit comes first. The thread must have joined COM.
std::vector<Described> read_tree(HWND window, Limit limit);

}  // namespace stillclick::win32
