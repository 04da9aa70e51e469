#pragma once

#include <map>

#include "platform/win32/api.hpp"

namespace stillclick::win32 {

class Win32Windows : public Windows {
public:
    void bring_forward(WindowId window) override;
    void close(WindowId window) override;
    Answer caught_up(WindowId window, Instant deadline) override;

private:
    Answer await_paint(HWND window, Limit limit);

    /// Whether a window paints when it is asked to, once that is known.
    std::map<HWND, bool> paints_;
};

}  // namespace stillclick::win32
