#pragma once

#include <future>
#include <thread>

#include "platform/win32/api.hpp"

namespace stillclick::win32 {

/// A thread with a window that is never shown. It does nothing but answer messages, so hooks, hotkeys and the
/// clipboard are served at once whatever the rest of the program is doing.
class Pump {
public:
    using Handler = std::function<void(UINT message, WPARAM)>;

    /// The handler is told of each of the window's messages, on the thread.
    explicit Pump(Handler handler = {});
    ~Pump();

    HWND window() const { return window_; }
    /// Runs the function on the thread, waits for it, and throws what it threw.
    void call(const std::function<void()>& work);

private:
    static LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM first, LPARAM second);

    Handler handler_;
    HWND window_ = nullptr;
    std::packaged_task<void()> work_;
    std::jthread thread_;
};

}  // namespace stillclick::win32
