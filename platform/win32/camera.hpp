#pragma once

#include "platform/win32/api.hpp"

namespace stillclick::win32 {

/// Reads what the screen shows. A window's own surface would not do: those that the graphics card draws are black.
class Camera {
public:
    /// The image is valid until the next call. Throws MachineError.
    Image shoot(const Rect& box);

private:
    void reserve(Size size);

    Owned<HBITMAP, DeleteObject> bitmap_;  ///< goes after the context that holds it
    Owned<HDC, DeleteDC> context_{CreateCompatibleDC(nullptr)};
    Image film_;
};

}  // namespace stillclick::win32
