#include "platform/win32/pump.hpp"

#include <utility>

#include "base/errors.hpp"

namespace stillclick::win32 {
namespace {

constexpr const wchar_t* pump_class = L"stillclick";
constexpr UINT do_work = WM_APP;

thread_local Pump* own_pump = nullptr;

}  // namespace

Pump::Pump(Handler handler) : handler_(std::move(handler)) {
    const WNDCLASSW kind{.lpfnWndProc = procedure, .hInstance = GetModuleHandleW(nullptr), .lpszClassName = pump_class};
    RegisterClassW(&kind);
    std::promise<HWND> made;
    std::future<HWND> window = made.get_future();
    thread_ = std::jthread([this, module = kind.hInstance, made = std::move(made)]() mutable {
        own_pump = this;
        // Windows drops a hook that keeps it waiting, and says nothing.
        SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
        HWND own = CreateWindowExW(0, pump_class, L"", 0, 0, 0, 0, 0, HWND_MESSAGE, nullptr, module, nullptr);
        made.set_value(own);
        for (MSG message; own != nullptr && GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
    });
    window_ = window.get();
    if (window_ == nullptr) throw MachineError("cannot make a window for messages");
}

Pump::~Pump() { PostMessageW(window_, WM_CLOSE, 0, 0); }

void Pump::call(const std::function<void()>& work) {
    work_ = std::packaged_task<void()>(work);
    std::future<void> done = work_.get_future();
    SendMessageW(window_, do_work, 0, 0);
    done.get();
}

LRESULT CALLBACK Pump::procedure(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message == do_work && own_pump->work_.valid()) std::exchange(own_pump->work_, {})();
    if (message == WM_DESTROY) PostQuitMessage(0);
    if (own_pump->handler_) own_pump->handler_(message, first);
    return DefWindowProcW(window, message, first, second);
}

}  // namespace stillclick::win32
