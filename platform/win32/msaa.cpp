#include "platform/win32/msaa.hpp"

#include <thread>

#include "platform/win32/msaa_tree.hpp"

namespace stillclick::win32 {
namespace {

/// A call hangs for as long as the app does, so it is made on a thread that is left behind at the deadline. `work`
/// must therefore own all that it uses.
template <class Result>
Result by_deadline(Instant deadline, std::function<Result()> work) {
    struct Errand {
        Handle done{CreateEventW(nullptr, TRUE, FALSE, nullptr)};
        Result result{};
    };
    const auto errand = std::make_shared<Errand>();
    std::thread([errand, work = std::move(work)] {
        if (SUCCEEDED(CoInitializeEx(nullptr, COINIT_MULTITHREADED))) {
            errand->result = work();
            CoUninitialize();
        }
        SetEvent(errand->done.get());
    }).detach();
    return wait_signalled(errand->done.get(), {deadline}) ? std::move(errand->result) : Result{};
}

/// Finds the widget anew, and acts only if its place in the tree still holds the same thing.
bool act_on(const Widget& widget, Instant deadline, const std::function<HRESULT(const Element&)>& act) {
    return by_deadline<bool>(deadline, [=] {
        for (const auto& [found, element] : read_tree(handle_of(std::stoull(widget.handle)), {deadline})) {
            if (found.handle != widget.handle) continue;
            return found.role == widget.role && found.name == widget.name && found.enabled && act(element) == S_OK;
        }
        return false;
    });
}

}  // namespace

std::vector<Widget> Msaa::in(const Window& window, Instant deadline) {
    const Rect box = window.box + virtual_screen().tl();
    return by_deadline<std::vector<Widget>>(deadline, [box, deadline, handle = handle_of(window.id)] {
        std::vector<Widget> widgets;
        for (auto& [widget, element] : read_tree(handle, {deadline})) {
            widget.box = (widget.box & box) - box.tl();
            if (!widget.box.empty()) widgets.push_back(std::move(widget));
        }
        return widgets;
    });
}

bool Msaa::invoke(const Widget& widget, Instant deadline) {
    return act_on(widget, deadline, [](const Element& it) { return it.object->accDoDefaultAction(it.id()); });
}

bool Msaa::set_text(const Widget& widget, const std::string& text, Instant deadline) {
    return act_on(widget, deadline, [units = wide(text)](const Element& it) {
        const Owned<BSTR, SysFreeString> value(SysAllocStringLen(units.data(), units.size()));
        return it.object->put_accValue(it.id(), value.get());
    });
}

}  // namespace stillclick::win32
