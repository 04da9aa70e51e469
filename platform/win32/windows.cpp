#include "platform/win32/windows.hpp"

namespace stillclick::win32 {
namespace {

/// A program may paint of its own accord between two keys, which is less likely twice running.
constexpr int paints_in_a_row = 2;
/// For a window that has never been seen to paint on request.
constexpr Duration first_paint_time = 2s;
constexpr UINT ping_milliseconds = 100;

/// Whether its thread comes to look at its queue. A message that is sent overtakes the input that waits there.
Answer ping(HWND window, Limit limit) {
    do {
        if (SendMessageTimeoutW(window, WM_NULL, 0, 0, SMTO_NORMAL, ping_milliseconds, nullptr)) return Answer::yes;
        if (!IsWindow(window) || GetLastError() == ERROR_ACCESS_DENIED) return Answer::unknown;
    } while (!limit.reached());
    return Answer::no;
}

/// The innermost window of the same thread at the corner, whose own corner no child hides.
HWND innermost(HWND window) {
    HWND child = ChildWindowFromPointEx(window, {0, 0}, CWP_SKIPINVISIBLE);
    const bool is_inner = child != nullptr && child != window &&
                          GetWindowThreadProcessId(child, nullptr) == GetWindowThreadProcessId(window, nullptr);
    return is_inner ? innermost(child) : window;
}

bool awaits_paint(HWND window) {
    const Owned<HRGN, DeleteObject> stale(CreateRectRgn(0, 0, 0, 0));
    return GetUpdateRgn(window, stale.get(), FALSE) != ERROR && PtInRegion(stale.get(), 0, 0);
}

/// While a button is held, a program may be in a loop that takes nothing but the mouse's messages.
bool is_tracking(HWND window) {
    GUITHREADINFO info{.cbSize = sizeof info};
    return GetGUIThreadInfo(GetWindowThreadProcessId(window, nullptr), &info) && info.hwndCapture != nullptr &&
           (GetAsyncKeyState(VK_LBUTTON) | GetAsyncKeyState(VK_MBUTTON) | GetAsyncKeyState(VK_RBUTTON)) < 0;
}

}  // namespace

void Win32Windows::close(WindowId window) { PostMessageW(handle_of(window), WM_SYSCOMMAND, SC_CLOSE, 0); }

void Win32Windows::bring_forward(WindowId window) {
    HWND handle = handle_of(window);
    // A menu closes when its owner loses the focus.
    const bool takes_focus = class_of(handle) != "#32768" && !(GetWindowLongW(handle, GWL_EXSTYLE) & WS_EX_NOACTIVATE);
    if (IsIconic(handle)) ShowWindowAsync(handle, SW_RESTORE);
    if (takes_focus && !SetForegroundWindow(handle)) {
        // Windows grants it to the process that the last input came from. This input is empty, and reaches no window.
        INPUT nothing{.type = INPUT_MOUSE};
        SendInput(1, &nothing, sizeof nothing);
        SetForegroundWindow(handle);
    }
    SetWindowPos(handle, HWND_TOP, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE | SWP_NOACTIVATE | SWP_ASYNCWINDOWPOS);
}

Answer Win32Windows::caught_up(WindowId window, Instant deadline) {
    HWND handle = handle_of(window);
    Answer answer = ping(handle, {deadline});
    for (int count = 0; count < paints_in_a_row && answer == Answer::yes; ++count) {
        answer = await_paint(handle, {deadline});
        if (const Answer alive = ping(handle, {deadline}); alive != Answer::yes) return alive;
    }
    return answer;
}

/// A thread is told to paint only when no input is left in its queue. So one pixel is marked as stale, and watched.
Answer Win32Windows::await_paint(HWND window, Limit limit) {
    const auto known = paints_.find(window);
    if (known != paints_.end() && !known->second) return Answer::unknown;
    HWND marked = innermost(window);
    const RECT corner{0, 0, 1, 1};
    if (!RedrawWindow(marked, &corner, nullptr, RDW_INVALIDATE | RDW_ERASE | RDW_NOCHILDREN)) return Answer::unknown;
    bool tracking = false;
    const auto is_over = [&] { return !awaits_paint(marked) || (tracking = is_tracking(window)); };
    const bool is_trial = known == paints_.end() && now() + first_paint_time < limit.deadline;
    const bool over = keep_trying(is_over, 1ms, is_trial ? Limit{now() + first_paint_time} : limit);
    if (tracking) return Answer::unknown;
    // One that does not even answer may only be busy.
    if (over || (is_trial && ping(window, within(0s)) == Answer::yes)) paints_[window] = over;
    return over ? Answer::yes : is_trial ? Answer::unknown : Answer::no;
}

}  // namespace stillclick::win32
