#pragma once

#define NOMINMAX 1
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
// Those that use the words below come first.
#include <mmsystem.h>

// These relics of 16 bits are words that a script uses.
#undef near
#undef far
#undef NEAR
#undef FAR
#define NEAR
#define FAR

#include <memory>
#include <string>

#include "platform/common/limit.hpp"

namespace stillclick::win32 {

using namespace common;

template <auto release>
struct Release {
    void operator()(auto object) const { release(object); }
};

template <class Object, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Object>, Release<release>>;

using Handle = Owned<HANDLE, CloseHandle>;

/// For the calls that do not fail with null.
inline Handle handle_or_null(HANDLE handle) { return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle); }

std::wstring wide(std::string_view text);
std::string narrow(std::wstring_view text);

/// What Windows says of the last call that failed on this thread.
std::string last_error();

/// Throws MachineError: "cannot ACT: the last error".
[[noreturn]] void fail(std::string_view act);

/// Waits until the object is signalled, if there is one. False at the limit.
bool wait_signalled(HANDLE object, Limit limit);

inline HWND handle_of(WindowId id) { return reinterpret_cast<HWND>(id); }  // NOLINT(performance-no-int-to-ptr)
inline WindowId id_of(HWND window) { return reinterpret_cast<WindowId>(window); }

int process_of(HWND window);

/// In lower case, and that of the standard control for a class that is built on one.
std::string class_of(HWND window);

/// The box around all monitors, in Windows' coordinates, which are negative left of and above the first monitor. The
/// rest of stillclick counts from this box's corner.
Rect virtual_screen();

Point pointer_position();

inline Rect box_of(const RECT& box) { return {Point(box.left, box.top), Point(box.right, box.bottom)}; }

}  // namespace stillclick::win32
