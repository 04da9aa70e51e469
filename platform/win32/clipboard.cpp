#include "platform/win32/clipboard.hpp"

#include <cstring>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "platform/win32/pump.hpp"
#include "platform/win32/windows.hpp"

namespace stillclick::win32 {
namespace {

constexpr Duration time_to_open = 2s;

using Forms = std::vector<std::pair<UINT, std::string>>;  ///< the best first

/// One program at a time has the clipboard open.
class Opened {
public:
    Opened(HWND window, Limit limit) : open_(keep_trying([&] { return OpenClipboard(window); }, 2ms, limit)) {}
    ~Opened() {
        if (open_) CloseClipboard();
    }
    Opened(const Opened&) = delete;
    Opened& operator=(const Opened&) = delete;

    explicit operator bool() const { return open_; }

private:
    bool open_;
};

std::optional<std::string> get_form(UINT format) {
    HANDLE memory = GetClipboardData(format);
    const auto* bytes = static_cast<const char*>(memory != nullptr ? GlobalLock(memory) : nullptr);
    if (bytes == nullptr) return std::nullopt;
    std::string copy(bytes, GlobalSize(memory));
    GlobalUnlock(memory);
    return copy;
}

bool put_form(UINT format, std::string_view bytes) {
    Owned<HGLOBAL, GlobalFree> memory(GlobalAlloc(GMEM_MOVEABLE, bytes.size()));
    void* place = GlobalLock(memory.get());
    if (place == nullptr) return false;
    std::memcpy(place, bytes.data(), bytes.size());
    GlobalUnlock(memory.get());
    return SetClipboardData(format, memory.get()) != nullptr && memory.release() != nullptr;
}

/// The others are handles of other kinds. Windows makes a bitmap anew from the form that is plain bytes.
bool is_plain_bytes(UINT format) {
    return format != CF_BITMAP && format != CF_PALETTE && format != CF_METAFILEPICT && format != CF_ENHMETAFILE &&
           (format < CF_OWNERDISPLAY || format > CF_GDIOBJLAST);
}

Forms all_forms() {
    Forms forms;
    for (UINT format = EnumClipboardFormats(0); format != 0; format = EnumClipboardFormats(format)) {
        auto bytes = is_plain_bytes(format) ? get_form(format) : std::nullopt;
        if (bytes) forms.emplace_back(format, std::move(*bytes));
    }
    return forms;
}

/// UTF-16 with a zero at the end, and both characters at the end of each line.
std::string text_form(const std::string& text) {
    std::wstring units;
    for (const wchar_t unit : wide(text)) {
        if (unit == L'\n' && !units.ends_with(L'\r')) units += L'\r';
        units += unit;
    }
    return {reinterpret_cast<const char*>(units.c_str()), (units.size() + 1) * sizeof(wchar_t)};
}

/// The clipboard promises the text, and gets it only when a program pastes, which is how that is known.
class Loan {
public:
    Loan(const std::string& text, const Ownership& ours) : text_(text_form(text)), ours_(ours) {
        pump_.call([&] {
            const Opened opened(pump_.window(), within(time_to_open));
            if (!opened) throw MachineError("another program keeps the clipboard open");
            before_ = all_forms();
            EmptyClipboard();
            // This keeps it out of the history and the cloud, and tells clipboard managers to leave it alone.
            put_form(RegisterClipboardFormatW(L"ExcludeClipboardContentFromMonitorProcessing"), "0");
            SetClipboardData(CF_UNICODETEXT, nullptr);
        });
    }

    ~Loan() {
        pump_.call([&] {
            const Opened opened(pump_.window(), within(time_to_open));
            if (!opened) log::warning("the clipboard could not be put back: another program keeps it open");
            if (!opened || GetClipboardOwner() != pump_.window()) return;
            EmptyClipboard();
            for (const auto& [format, bytes] : before_) put_form(format, bytes);
        });
    }

    bool await_taker(Limit limit) const { return wait_signalled(taken_.get(), limit); }

private:
    void on_message(UINT message, WPARAM format) {
        if (message != WM_RENDERFORMAT || format != CF_UNICODETEXT) return;
        // The text is asked for only until it has been given, so to give it to a stranger would hide the app's paste.
        HWND asker = GetOpenClipboardWindow();
        if (asker != nullptr && !ours_(process_of(asker))) return;
        if (put_form(CF_UNICODETEXT, text_)) SetEvent(taken_.get());
    }

    std::string text_;
    const Ownership& ours_;
    Forms before_;
    Handle taken_{CreateEventW(nullptr, TRUE, FALSE, nullptr)};
    Pump pump_{[this](UINT message, WPARAM format) { on_message(message, format); }};
};

}  // namespace

std::optional<std::string> Win32Clipboard::text(bool selection, Instant deadline) {
    if (selection) return std::nullopt;
    // A paste that is being recorded would fail if it found the clipboard open.
    await_app(deadline);
    const Opened opened(nullptr, {deadline});
    const auto bytes = opened ? get_form(CF_UNICODETEXT) : std::nullopt;
    if (!bytes) return std::nullopt;
    std::wstring units(bytes->size() / sizeof(wchar_t), 0);
    std::memcpy(units.data(), bytes->data(), units.size() * sizeof(wchar_t));
    std::erase(units, L'\r');
    return narrow(units.substr(0, units.find(L'\0')));
}

bool Win32Clipboard::lend(const std::string& text, const std::function<void()>& paste, Instant deadline) {
    const Loan loan(text, ours_);
    paste();
    if (!loan.await_taker({deadline})) return false;
    // Some programs ask more than once for one paste.
    await_app(deadline);
    return true;
}

void Win32Clipboard::await_app(Instant deadline) const {
    HWND window = GetForegroundWindow();
    if (ours_(process_of(window))) Win32Windows().caught_up(id_of(window), deadline);
}

}  // namespace stillclick::win32
