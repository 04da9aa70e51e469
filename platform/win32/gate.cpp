#include "platform/win32/gate.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/errors.hpp"
#include "platform/win32/processes.hpp"

namespace stillclick::win32 {
namespace {

constexpr Duration time_to_let_go = 3s;
constexpr DWORD placed = MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK;

INPUT mouse_input(DWORD flags, int amount = 0) {
    return {.type = INPUT_MOUSE, .mi = {.mouseData = static_cast<DWORD>(amount), .dwFlags = flags}};
}

bool same_input(const INPUT& a, const INPUT& b) {
    if (a.type != b.type) return false;
    if (a.type == INPUT_MOUSE) return (a.mi.dwFlags | placed) == (b.mi.dwFlags | placed);
    return a.ki.wVk == b.ki.wVk && (a.ki.wVk != 0 || a.ki.wScan == b.ki.wScan);
}

std::wstring desktop_name(HDESK desktop) {
    std::array<wchar_t, 256> name{};
    GetUserObjectInformationW(desktop, UOI_NAME, name.data(), sizeof name, nullptr);
    return name.data();
}

/// A window may hold another process's controls, as a browser's does.
int root_process(HWND window) { return process_of(GetAncestor(window, GA_ROOT)); }

[[noreturn]] void refuse(std::string_view why) { throw MachineError(fmt::format("nothing was sent: {}", why)); }

/// Windows drops input for a program of higher integrity, and reports that it was sent.
void check_integrity(int process) {
    static const std::optional<DWORD> own = integrity_of(GetCurrentProcessId());
    if (const auto theirs = integrity_of(process); !theirs || theirs > own) {
        refuse(fmt::format("Windows blocks input to {}, which runs elevated or as another user; run stillclick so too",
                           program_of(process)));
    }
}

/// Otherwise Windows would put the pointer at the nearest place that it may go to.
void check_reachable(POINT point) {
    RECT allowed{};
    if (MonitorFromPoint(point, MONITOR_DEFAULTTONULL) == nullptr) refuse("the point is on no monitor");
    if (GetClipCursor(&allowed) && !PtInRect(&allowed, point)) refuse("a program keeps the pointer from the point");
}

}  // namespace

void require_input_desktop() {
    const Owned<HDESK, CloseDesktop> input(OpenInputDesktop(0, FALSE, DESKTOP_READOBJECTS));
    if (!input || desktop_name(input.get()) != desktop_name(GetThreadDesktop(GetCurrentThreadId()))) {
        throw MachineError("the desktop takes no input: it is locked, shows a security prompt or is not interactive");
    }
}

Gate::~Gate() {
    std::ranges::reverse(releases_);
    if (!releases_.empty()) SendInput(releases_.size(), releases_.data(), sizeof(INPUT));
}

void Gate::move(Point to) {
    aim_ = to;
    add(pointer_event(Event::Kind::move, 0));
}

void Gate::button(DWORD down, DWORD up, bool pressed) {
    Event event = pressed ? pointer_event(Event::Kind::pointer_press, down) : pointer_event(Event::Kind::release, up);
    if (pressed) event.undo = mouse_input(up);
    add(event);
}

void Gate::wheel(DWORD axis, int amount) { add(pointer_event(Event::Kind::pointer_press, axis, amount)); }

/// Each names its place, and so lands there even if the mouse was nudged after the move.
Gate::Event Gate::pointer_event(Event::Kind kind, DWORD flags, int amount) const {
    const Rect screen = virtual_screen();
    const Point at = aim_ ? *aim_ : pointer_position();
    INPUT input = mouse_input(flags | placed, amount);
    input.mi.dx = absolute_coordinate(at.x, screen.width);
    input.mi.dy = absolute_coordinate(at.y, screen.height);
    return {.kind = kind, .input = input, .at = {at.x + screen.x, at.y + screen.y}};
}

void Gate::key(const KEYBDINPUT& stroke, bool pressed) {
    const INPUT down{.type = INPUT_KEYBOARD, .ki = stroke};
    INPUT up = down;
    up.ki.dwFlags |= KEYEVENTF_KEYUP;
    add(pressed ? Event{Event::Kind::key_press, down, up} : Event{Event::Kind::release, up});
}

void Gate::add(const Event& event) {
    waiting_.push_back(event);
    if (!gathering_) send();
}

void Gate::together(const std::function<void()>& act) {
    if (std::exchange(gathering_, true)) return act();
    try {
        act();
    } catch (...) {
        gathering_ = false;
        waiting_.clear();
        throw;
    }
    gathering_ = false;
    send();
}

void Gate::send() {
    const std::vector<Event> events = std::exchange(waiting_, {});
    if (events.empty()) return;
    std::vector<INPUT> inputs(events.size());
    std::ranges::transform(events, inputs.begin(), &Event::input);
    check(events);
    const size_t sent = SendInput(inputs.size(), inputs.data(), sizeof(INPUT));
    for (size_t index = 0; index < sent; ++index) {
        std::erase_if(releases_, [&](const INPUT& release) { return same_input(release, inputs[index]); });
        if (events[index].undo) releases_.push_back(*events[index].undo);
    }
    if (sent < inputs.size()) fail("send input, which Windows blocks");
}

void Gate::check(const std::vector<Event>& events) const {
    require_input_desktop();
    bool keys = false;
    bool presses = false;
    for (const Event& event : events) {
        if (event.kind == Event::Kind::move || event.kind == Event::Kind::pointer_press) {
            check_reachable(event.at);
            HWND under = WindowFromPoint(event.at);
            // The pointer may pass over any window, but a hover that the app does not get is no hover.
            if (event.kind != Event::Kind::move || is_ours(under)) check_receiver(under, "is under the pointer");
        }
        keys |= event.kind == Event::Kind::key_press;
        presses |= keys || event.kind == Event::Kind::pointer_press;
    }
    if (const auto held = presses ? held_by_person() : std::nullopt) refuse(*held + " is held down");
    if (keys) check_receiver(GetForegroundWindow(), "has the focus");
}

bool Gate::is_ours(HWND window) const { return root_process(window) != 0 && ours_(root_process(window)); }

void Gate::check_receiver(HWND window, std::string_view input) const {
    const int process = root_process(window);
    if (!is_ours(window)) refuse(fmt::format("a window of another program ({}) {}", program_of(process), input));
    check_integrity(process);
}

std::optional<std::string> Gate::held_by_person() const {
    static const std::map<int, std::string> names{{VK_SHIFT, "shift"},
                                                  {VK_CONTROL, "ctrl"},
                                                  {VK_MENU, "alt"},
                                                  {VK_LWIN, "the Windows key"},
                                                  {VK_RWIN, "the Windows key"},
                                                  {VK_LBUTTON, "a mouse button"},
                                                  {VK_MBUTTON, "a mouse button"},
                                                  {VK_RBUTTON, "a mouse button"}};
    // Windows does not say who holds them.
    if (!releases_.empty()) return std::nullopt;
    const auto held = std::ranges::find_if(names, [](const auto& key) { return GetAsyncKeyState(key.first) < 0; });
    return held == names.end() ? std::nullopt : std::optional(held->second);
}

void Gate::await_free_hands() const {
    keep_trying([&] { return !held_by_person(); }, 5ms, {now() + time_to_let_go});
}

}  // namespace stillclick::win32
