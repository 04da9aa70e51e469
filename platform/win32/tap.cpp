#include "platform/win32/tap.hpp"

#include <atomic>
#include <mutex>
#include <utility>

#include "base/log.hpp"
#include "platform/win32/keys.hpp"
#include "platform/win32/pump.hpp"
#include "platform/win32/typist.hpp"

namespace stillclick::win32 {
namespace {

/// In a hook this is the state before the event in hand.
Modifiers held_modifiers() {
    const auto is_down = [](int key) { return GetAsyncKeyState(key) < 0; };
    return {.ctrl = is_down(VK_CONTROL),
            .alt = is_down(VK_MENU),
            .shift = is_down(VK_SHIFT),
            .super = is_down(VK_LWIN) || is_down(VK_RWIN)};
}

bool has_input_method(HKL layout) {
    const int language = PRIMARYLANGID(reinterpret_cast<uintptr_t>(layout));
    return language == LANG_CHINESE || language == LANG_JAPANESE || language == LANG_KOREAN;
}

class HookTap : public InputTap {
public:
    HookTap() {
        pump_.call([this] {
            listening = this;
            mouse_.reset(SetWindowsHookExW(WH_MOUSE_LL, hook<MSLLHOOKSTRUCT>, GetModuleHandleW(nullptr), 0));
            keyboard_.reset(SetWindowsHookExW(WH_KEYBOARD_LL, hook<KBDLLHOOKSTRUCT>, GetModuleHandleW(nullptr), 0));
            if (!mouse_ || !keyboard_) fail("listen to the mouse and the keyboard");
        });
    }

    std::vector<InputEvent> take() override {
        if (input_method_ && !std::exchange(warned_, true)) {
            log::warning(
                "keys are recorded as they are pressed, not as an input method turns them into text; paste it");
        }
        const std::scoped_lock lock(mutex_);
        return std::exchange(events_, {});
    }

private:
    /// All input waits for this, so it asks no other program anything.
    template <class Details>
    static LRESULT CALLBACK hook(int code, WPARAM message, LPARAM details) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        if (code == HC_ACTION) listening->hear(message, *reinterpret_cast<const Details*>(details));
        return CallNextHookEx(nullptr, code, message, details);
    }

    void hear(WPARAM message, const KBDLLHOOKSTRUCT& key) {
        if (message != WM_KEYDOWN && message != WM_SYSKEYDOWN) return;
        const bool caps_lock = GetKeyState(VK_CAPITAL) & 1;
        const Keystroke stroke{key.vkCode, key.scanCode, held_modifiers(), caps_lock, foreground_layout()};
        if (key.vkCode >= 'A' && key.vkCode <= 'Z' && has_input_method(stroke.layout)) input_method_ = true;
        if (auto pressed = typist_.feed(stroke)) add(std::move(*pressed));
    }

    void hear(WPARAM message, const MSLLHOOKSTRUCT& mouse) {
        const Rect screen = virtual_screen();
        // The hook is told where the pointer would go, which may be past the edge.
        const Point at(std::clamp<int>(mouse.pt.x - screen.x, 0, screen.width - 1),
                       std::clamp<int>(mouse.pt.y - screen.y, 0, screen.height - 1));
        const int amount = GET_WHEEL_DELTA_WPARAM(mouse.mouseData);
        const auto button = [&](Button which, UINT down, UINT up) {
            if (message == down || message == up) add(ButtonChanged{at, which, message == down, held_modifiers()});
        };
        button(Button::left, WM_LBUTTONDOWN, WM_LBUTTONUP);
        button(Button::middle, WM_MBUTTONDOWN, WM_MBUTTONUP);
        button(Button::right, WM_RBUTTONDOWN, WM_RBUTTONUP);
        if (message == WM_MOUSEMOVE) add(PointerMoved{at});
        if (message == WM_MOUSEWHEEL) turn(at, {0, -amount});
        if (message == WM_MOUSEHWHEEL) turn(at, {amount, 0});
    }

    /// A touchpad turns the wheel by parts of a notch.
    void turn(Point at, Point amount) {
        turned_ += amount;
        const Point notches(turned_.x / WHEEL_DELTA, turned_.y / WHEEL_DELTA);
        turned_ -= notches * WHEEL_DELTA;
        if (notches != Point()) add(WheelTurned{at, notches, held_modifiers()});
    }

    void add(decltype(InputEvent::what) what) {
        const std::scoped_lock lock(mutex_);
        events_.push_back({now(), std::move(what)});
    }

    static inline thread_local HookTap* listening = nullptr;

    Typist typist_;
    Point turned_;
    std::atomic<bool> input_method_ = false;
    bool warned_ = false;
    std::mutex mutex_;
    std::vector<InputEvent> events_;
    Pump pump_;
    Owned<HHOOK, UnhookWindowsHookEx> mouse_;
    Owned<HHOOK, UnhookWindowsHookEx> keyboard_;
};

}  // namespace

std::unique_ptr<InputTap> open_tap() { return std::make_unique<HookTap>(); }

}  // namespace stillclick::win32
