#include "platform/win32/stack.hpp"

#include <dwmapi.h>

#include <array>

#include "platform/win32/processes.hpp"

namespace stillclick::win32 {
namespace {

bool has_caption(const WINDOWINFO& info) { return (info.dwStyle & WS_CAPTION) == WS_CAPTION; }

bool is_tooltip(HWND window) { return class_of(window).find("tooltip") != std::string::npos; }

/// Shadows, glows and other programs' overlays let both light and clicks through.
bool is_see_through(HWND window, const WINDOWINFO& info) {
    if (!(info.dwExStyle & WS_EX_LAYERED)) return false;
    BYTE alpha = 0;
    DWORD given = 0;
    if (GetLayeredWindowAttributes(window, nullptr, &alpha, &given) && (given & LWA_ALPHA) && alpha == 0) return true;
    return (info.dwExStyle & WS_EX_TRANSPARENT) && !is_tooltip(window);
}

Rect outer_box(HWND window, const WINDOWINFO& info) {
    const Rect whole = box_of(info.rcWindow);
    RECT shape{};
    // A mirrored window counts its shape from the right.
    if ((info.dwExStyle & WS_EX_LAYOUTRTL) || GetWindowRgnBox(window, &shape) == ERROR) return whole;
    return whole & (box_of(shape) + whole.tl());
}

Rect drawn_box(HWND window, const Rect& outer) {
    RECT frame{};
    if (FAILED(DwmGetWindowAttribute(window, DWMWA_EXTENDED_FRAME_BOUNDS, &frame, sizeof frame))) return outer;
    return outer & box_of(frame);
}

/// The client area with the menu bar and the scroll bars, which Windows counts to the frame.
Rect content_box(HWND window, const WINDOWINFO& info) {
    RECT box = info.rcClient;
    const LONG border = std::min(box.left - info.rcWindow.left, info.rcWindow.right - box.right);
    if (info.dwStyle & WS_VSCROLL) {
        box.left = info.rcWindow.left + border;
        box.right = info.rcWindow.right - border;
    }
    if (info.dwStyle & WS_HSCROLL) box.bottom = std::max(box.bottom, info.rcWindow.bottom - border);
    if (!(info.dwStyle & WS_CHILD) && GetMenu(window) != nullptr) {
        TITLEBARINFO bar{.cbSize = sizeof bar};
        const bool is_under_bar = has_caption(info) && GetTitleBarInfo(window, &bar);
        box.top = std::min(box.top, is_under_bar ? bar.rcTitleBar.bottom : info.rcWindow.top + border);
    }
    return box_of(box);
}

WindowKind kind_of(HWND handle, const WINDOWINFO& info, const Window& window) {
    if (is_tooltip(handle)) return WindowKind::tooltip;
    const bool is_aside = info.dwExStyle & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE);
    const bool is_menu = class_of(handle) == "#32768";
    if (is_menu || (!has_caption(info) && (is_aside || (window.owner != 0 && title_of(handle).empty()))))
        return WindowKind::popup;
    return window.owner != 0 ? WindowKind::dialog : WindowKind::main;
}

std::optional<TopLevel> read_top_level(HWND handle, const Rect& screen) {
    WINDOWINFO info{.cbSize = sizeof info};
    if (!is_present(handle) || IsIconic(handle) || !GetWindowInfo(handle, &info) || is_see_through(handle, info))
        return std::nullopt;
    const Rect outer = outer_box(handle, info) & screen;
    // Toolkits keep windows of one pixel, or off the screen, to own others or to get messages.
    if (outer.area() <= 1) return std::nullopt;
    const Rect drawn = drawn_box(handle, outer);
    Window window{.id = id_of(handle),
                  .process = process_of(handle),
                  .box = (content_box(handle, info) & drawn) - screen.tl(),
                  .outer = outer - screen.tl()};
    HWND owner = GetWindow(handle, GW_OWNER);
    if (RECT box{}; is_present(owner) && GetWindowRect(owner, &box) && box_of(box).area() > 1) {
        window.owner = id_of(owner);
    }
    window.kind = kind_of(handle, info, window);
    window.modal = window.kind == WindowKind::dialog && !IsWindowEnabled(owner) && IsWindowEnabled(handle);
    return TopLevel{std::move(window), drawn - screen.tl()};
}

}  // namespace

std::vector<HWND> top_level_windows() {
    std::vector<HWND> windows;
    const auto add = [](HWND window, LPARAM list) {
        reinterpret_cast<std::vector<HWND>*>(list)->push_back(window);  // NOLINT(performance-no-int-to-ptr)
        return TRUE;
    };
    EnumWindows(add, reinterpret_cast<LPARAM>(&windows));
    return windows;
}

std::string title_of(HWND window) {
    std::array<wchar_t, 2048> title{};
    return narrow({title.data(), static_cast<size_t>(InternalGetWindowText(window, title.data(), title.size()))});
}

bool is_present(HWND window) {
    DWORD cloaked = 0;
    if (!IsWindowVisible(window)) return false;
    return FAILED(DwmGetWindowAttribute(window, DWMWA_CLOAKED, &cloaked, sizeof cloaked)) || cloaked == 0;
}

std::vector<TopLevel> Stack::shown() {
    const Rect screen = virtual_screen();
    std::vector<TopLevel> stack;
    Makers makers;
    for (HWND handle : top_level_windows()) {
        auto top = read_top_level(handle, screen);
        if (!top) continue;
        Window& window = top->window;
        const std::pair key(handle, window.process);
        const auto known = makers_.find(key);
        const Maker& maker = makers[key] =
            known != makers_.end() ? known->second : Maker{ours_(window.process), program_of(window.process)};
        // With only its frame on the screen, there is nothing in it to act on.
        window.ours = maker.ours && !window.box.empty();
        window.title = window.ours ? title_of(handle) : maker.program;
        stack.push_back(std::move(*top));
    }
    makers_ = std::move(makers);
    return stack;
}

}  // namespace stillclick::win32
