#include "platform/win32/api.hpp"

#include <fmt/core.h>

#include <array>
#include <system_error>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace stillclick::win32 {

std::wstring wide(std::string_view text) {
    std::wstring result(text.size(), 0);
    result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), text.size(), result.data(), result.size()));
    return result;
}

std::string narrow(std::wstring_view text) {
    std::string result(3 * text.size(), 0);
    result.resize(
        WideCharToMultiByte(CP_UTF8, 0, text.data(), text.size(), result.data(), result.size(), nullptr, nullptr));
    return result;
}

std::string last_error() { return normalised(std::system_category().message(GetLastError())); }

void fail(std::string_view act) { throw MachineError(fmt::format("cannot {}: {}", act, last_error())); }

int process_of(HWND window) {
    DWORD process = 0;
    GetWindowThreadProcessId(window, &process);
    return process;
}

std::string class_of(HWND window) {
    std::array<wchar_t, 257> name{};
    return lowered(narrow({name.data(), RealGetWindowClassW(window, name.data(), name.size())}));
}

Rect virtual_screen() {
    return {GetSystemMetrics(SM_XVIRTUALSCREEN), GetSystemMetrics(SM_YVIRTUALSCREEN),
            GetSystemMetrics(SM_CXVIRTUALSCREEN), GetSystemMetrics(SM_CYVIRTUALSCREEN)};
}

Point pointer_position() {
    POINT pointer{};
    if (!GetCursorPos(&pointer)) fail("find the pointer");
    return Point(pointer.x, pointer.y) - virtual_screen().tl();
}

}  // namespace stillclick::win32
