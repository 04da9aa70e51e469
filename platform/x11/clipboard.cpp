#include "platform/x11/clipboard.hpp"

#include <algorithm>
#include <future>

#include "base/text.hpp"
#include "platform/posix/helper.hpp"
#include "platform/x11/selection.hpp"

namespace stillclick::x11 {
namespace {

/// An owner that hangs must not use up the step's time.
constexpr Duration time_to_save = 1s;
constexpr Duration time_to_hand_over = 10s;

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

/// The job of a helper: takes the clipboard over, unless something else has been copied meanwhile, and serves it.
void serve_clipboard(posix::Orders& orders) {
    ClipboardOwner owner({orders.text(), orders.text()}, [](xcb_window_t) {});
    posix::Descriptor taking_over(orders.descriptor());
    const int64_t last_owner = orders.number();
    Offer content;
    for (int64_t left = orders.number(); left > 0; --left) {
        Property& form = content[orders.number()];
        form = {static_cast<xcb_atom_t>(orders.number()), static_cast<uint8_t>(orders.number()), orders.text()};
    }
    Link& link = owner.link();
    link.grabbed([&] {
        const auto now =
            link.reply(xcb_get_selection_owner_reply, xcb_get_selection_owner(link.get(), link.atom("CLIPBOARD")));
        if (now && now->owner == last_owner) owner.offer(std::move(content));
    });
    taking_over.close();
    link.wait_until([&] { return !owner.owns(); }, posix::no_limit);
}

/// The clipboard's content lives only as long as a process serves it. That one stays until something else is copied.
void give_back(const DisplayAddress& address, ClipboardOwner& owner, const Offer& content) {
    owner.link().sync();
    owner.link().dispatch();
    if (!owner.owns()) return;
    owner.offer(content);
    if (!owner.owns()) return;
    posix::Pipe taking_over;
    posix::Orders orders;
    orders.add(address.name).add(address.cookie).add_descriptor(taking_over.writer.get());
    orders.add(owner.link().own_window()).add(std::ssize(content));
    for (const auto& [form, property] : content)
        orders.add(form).add(property.type).add(property.format).add(property.bytes);
    const posix::Helper server(serve_clipboard, orders);
    taking_over.writer.close();
    const int taken = taking_over.reader.get();
    owner.link().wait_until([&] { return posix::readable(taken); }, posix::within(time_to_hand_over), taken);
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
    give_back(address_, owner, before);
    if (failure) std::rethrow_exception(failure);
    return posix::readable(taken.reader.get());
}

}  // namespace stillclick::x11
