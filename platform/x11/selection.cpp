#include "platform/x11/selection.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "platform/x11/text_property.hpp"

namespace stillclick::x11 {
namespace {

constexpr size_t largest_content = size_t{64} << 20;
/// Longer content goes in pieces, by the INCR protocol.
constexpr size_t piece_size = size_t{128} << 10;

}  // namespace

SelectionReader::SelectionReader(const DisplayAddress& address)
    : link_(address), inbox_(link_.atom("STILLCLICK_INBOX")) {
    link_.listen([this](const Event& event) {
        if (type_of(event) == XCB_SELECTION_NOTIFY) {
            converted_ = as<xcb_selection_notify_event_t>(event).property != XCB_ATOM_NONE;
            piece_came_ = false;
        } else if (type_of(event) == XCB_PROPERTY_NOTIFY) {
            piece_came_ |= as<xcb_property_notify_event_t>(event).state == XCB_PROPERTY_NEW_VALUE;
        }
    });
}

Property SelectionReader::take() {
    Property content = link_.answer(link_.ask(link_.own_window(), inbox_));
    xcb_delete_property(link_.get(), link_.own_window(), inbox_);
    return content;
}

std::optional<Property> SelectionReader::read(const std::string& selection, xcb_atom_t form, posix::Limit limit) {
    if (limit.reached()) return std::nullopt;
    converted_.reset();
    xcb_convert_selection(link_.get(), link_.own_window(), link_.atom(selection), form, inbox_, XCB_CURRENT_TIME);
    if (!link_.wait_until([&] { return converted_.has_value(); }, limit) || !*converted_) return std::nullopt;
    Property content = take();
    if (content.type != link_.atom("INCR")) return content.type ? std::optional(std::move(content)) : std::nullopt;

    for (std::string bytes; bytes.size() <= largest_content; bytes += content.bytes) {
        if (!link_.wait_until([&] { return std::exchange(piece_came_, false); }, limit)) break;
        content = take();
        if (content.bytes.empty()) return Property{content.type, content.format, std::move(bytes)};
    }
    return std::nullopt;
}

std::optional<std::string> SelectionReader::text(const std::string& selection, posix::Limit limit) {
    for (const char* form : {"UTF8_STRING", "text/plain;charset=utf-8", "COMPOUND_TEXT", "STRING"}) {
        if (const auto content = read(selection, link_.atom(form), limit)) return text_of(link_, *content);
    }
    return std::nullopt;
}

Offer SelectionReader::everything(const std::string& selection, posix::Limit limit) {
    std::vector<xcb_atom_t> forms = read(selection, link_.atom("TARGETS"), limit).value_or(Property()).numbers();
    // These are not content but orders to the owner, and the first of them destroys what was selected.
    for (const char* order :
         {"DELETE", "INSERT_PROPERTY", "INSERT_SELECTION", "MULTIPLE", "SAVE_TARGETS", "TARGETS", "TIMESTAMP"}) {
        std::erase(forms, link_.atom(order));
    }
    std::ranges::partition(forms, [&](xcb_atom_t form) { return form == link_.atom("UTF8_STRING"); });
    Offer offer;
    for (const xcb_atom_t form : forms) {
        if (auto content = read(selection, form, limit)) offer[form] = std::move(*content);
    }
    return offer;
}

ClipboardOwner::ClipboardOwner(const DisplayAddress& address, std::function<void(xcb_window_t)> on_taken)
    : link_(address), on_taken_(std::move(on_taken)) {
    link_.listen([this](const Event& event) { notice(event); });
}

void ClipboardOwner::offer(Offer content) {
    content_ = std::move(content);
    owns_ = !content_.empty();
    xcb_set_selection_owner(link_.get(), owns_ ? link_.own_window() : xcb_window_t{XCB_NONE}, link_.atom("CLIPBOARD"),
                            XCB_CURRENT_TIME);
    link_.sync();
}

void ClipboardOwner::notice(const Event& event) {
    if (type_of(event) == XCB_SELECTION_CLEAR) {
        owns_ = false;
    } else if (type_of(event) == XCB_PROPERTY_NOTIFY) {
        const auto& change = as<xcb_property_notify_event_t>(event);
        if (change.state == XCB_PROPERTY_DELETE) send_piece(change.window, change.atom);
    } else if (type_of(event) == XCB_SELECTION_REQUEST) {
        const auto& request = as<xcb_selection_request_event_t>(event);
        const xcb_atom_t property = request.property ? request.property : request.target;
        const bool converted = convert(request.requestor, request.target, property);
        const xcb_selection_notify_event_t answer{.response_type = XCB_SELECTION_NOTIFY,
                                                  .time = request.time,
                                                  .requestor = request.requestor,
                                                  .selection = request.selection,
                                                  .target = request.target,
                                                  .property = converted ? property : xcb_atom_t{XCB_ATOM_NONE}};
        // xcb sends 32 bytes, whatever the size of the event.
        std::array<char, 32> padded{};
        std::memcpy(padded.data(), &answer, sizeof answer);
        xcb_send_event(link_.get(), 0, request.requestor, XCB_EVENT_MASK_NO_EVENT, padded.data());
        link_.flush();
    }
}

bool ClipboardOwner::convert(xcb_window_t requestor, xcb_atom_t form, xcb_atom_t property) {
    if (form == link_.atom("TARGETS")) {
        std::vector<xcb_atom_t> forms{form};
        for (const auto& [offered, content] : content_) forms.push_back(offered);
        link_.set_property(requestor, property, Property::list(XCB_ATOM_ATOM, forms));
        return true;
    }
    const auto found = content_.find(form);
    if (found == content_.end()) return false;
    if (const uint32_t size = found->second.bytes.size(); size > piece_size) {
        link_.select(requestor, XCB_EVENT_MASK_PROPERTY_CHANGE);
        link_.set_property(requestor, property, Property::list(link_.atom("INCR"), {&size, 1}));
        transfers_[{requestor, property}] = {found->second};
    } else {
        link_.set_property(requestor, property, found->second);
        on_taken_(requestor);
    }
    return true;
}

void ClipboardOwner::send_piece(xcb_window_t requestor, xcb_atom_t property) {
    const auto transfer = transfers_.find({requestor, property});
    if (transfer == transfers_.end()) return;
    auto& [content, sent] = transfer->second;
    const Property piece{content.type, content.format, content.bytes.substr(sent, piece_size)};
    sent += piece.bytes.size();
    if (piece.bytes.empty()) {
        // The window may be gone as soon as it has the last piece.
        on_taken_(requestor);
        transfers_.erase(transfer);
    }
    link_.set_property(requestor, property, piece);
    link_.flush();
}

}  // namespace stillclick::x11
