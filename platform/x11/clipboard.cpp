#include "platform/x11/clipboard.hpp"

#include <algorithm>
#include <future>

#include "base/text.hpp"
#include "platform/posix/fork.hpp"
#include "platform/x11/selection.hpp"

namespace stillclick::x11 {
namespace {

/// An owner that hangs must not use up the step's time.
constexpr Duration time_to_save = 1s;

Offer text_offer(Link& link, const std::string& text) {
    Offer offer;
    for (const char* form : {"UTF8_STRING", "text/plain;charset=utf-8"}) {
        offer[link.atom(form)] = Property::text(link.atom(form), text);
    }
    offer[link.atom("TEXT")] = offer.at(link.atom("UTF8_STRING"));
    if (const std::u32string wide = to_utf32(text);
        std::ranges::all_of(wide, [](char32_t one) { return one <= 0xff; })) {
        offer[XCB_ATOM_STRING] = Property::text(XCB_ATOM_STRING, {wide.begin(), wide.end()});
    }
    return offer;
}

/// The clipboard's content lives only as long as a process serves it. That one stays until something else is copied.
void give_back(ClipboardOwner& owner, Offer content) {
    owner.link().sync();
    owner.link().dispatch();
    if (!owner.owns()) return;
    owner.offer(std::move(content));
    if (!owner.owns()) return;
    posix::fork_detached({owner.link().descriptor()},
                         [&] { owner.link().wait_until([&] { return !owner.owns(); }, posix::no_limit); });
    owner.link().abandon();
}

/// Serves the clipboard on another thread while `act` runs.
void serving(ClipboardOwner& owner, const std::function<void()>& act) {
    std::future<void> served;
    // Closed before the future is waited for, also when `act` throws.
    posix::Pipe done;
    served = std::async(std::launch::async, [&owner, signal = std::move(done.reader)] {
        owner.link().wait_until([&] { return posix::readable(signal.get()); }, posix::no_limit, signal.get());
    });
    act();
}

}  // namespace

std::optional<std::string> X11Clipboard::text(bool selection, Instant deadline) {
    return SelectionReader(address_).text(selection ? "PRIMARY" : "CLIPBOARD", {deadline});
}

bool X11Clipboard::lend(const std::string& text, const std::function<void()>& paste, Instant deadline) {
    const Offer before = SelectionReader(address_).everything("CLIPBOARD", posix::within(time_to_save));
    posix::Pipe taken;
    bool lent = true;
    // A clipboard manager takes the text too, and at once.
    ClipboardOwner owner(address_, [&](xcb_window_t requestor) {
        if (lent && ours_(owner.link().process_of(requestor))) taken.writer.close();
    });
    owner.offer(text_offer(owner.link(), text));
    std::exception_ptr failure;
    try {
        serving(owner, [&] {
            paste();
            // Some programs ask more than once for one paste.
            if (posix::wait_readable({taken.reader.get()}, {deadline})) windows_.settle({deadline});
        });
    } catch (...) {
        failure = std::current_exception();
    }
    lent = false;
    give_back(owner, before);
    if (failure) std::rethrow_exception(failure);
    return posix::readable(taken.reader.get());
}

}  // namespace stillclick::x11
