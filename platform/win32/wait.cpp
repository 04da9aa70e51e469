#include <atomic>
#include <vector>

#include "platform/win32/api.hpp"

namespace stillclick {
namespace {

std::atomic<bool> stopping = false;
/// Signalled while a stop is requested, which wakes the waits of all threads.
void* const stop_event = CreateEventW(nullptr, TRUE, FALSE, nullptr);

std::atomic<bool> was_interrupted = false;
std::atomic<DWORD> milliseconds_to_end = INFINITE;

/// Each event has a thread of its own.
BOOL WINAPI on_console_event(DWORD event) {
    request_stop();
    if (event == CTRL_C_EVENT) {
        if (!was_interrupted.exchange(true)) Sleep(milliseconds_to_end);
        TerminateProcess(GetCurrentProcess(), 130);
    }
    // When the console closes, the process is ended as soon as this returns, and otherwise after some seconds.
    if (event == CTRL_CLOSE_EVENT) Sleep(INFINITE);
    return TRUE;
}

}  // namespace

void catch_stop_signals(std::optional<Duration> grace) {
    if (grace) milliseconds_to_end = static_cast<DWORD>(*grace / 1ms);
    // A parent may have handed down that Ctrl+C is ignored.
    SetConsoleCtrlHandler(nullptr, FALSE);
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

void request_stop() {
    stopping = true;
    SetEvent(stop_event);
}

bool stop_requested() { return stopping; }

void clear_stop_request() {
    ResetEvent(stop_event);
    stopping = false;
}

void common::wait_for(Limit limit) { win32::wait_signalled(nullptr, limit); }

bool win32::wait_signalled(HANDLE object, Limit limit) {
    std::vector<HANDLE> watched{object != nullptr ? object : GetCurrentProcess()};
    if (limit.stoppable) watched.push_back(stop_event);
    do {
        const Duration left = std::clamp<Duration>(std::max(limit.deadline, Instant{}) - now(), 0s, 1h);
        const DWORD woken = WaitForMultipleObjects(watched.size(), watched.data(), FALSE,
                                                   std::chrono::ceil<std::chrono::milliseconds>(left).count());
        if (woken == WAIT_OBJECT_0) return true;
        if (woken == WAIT_FAILED) fail("wait");
    } while (!limit.reached());
    return false;
}

}  // namespace stillclick
