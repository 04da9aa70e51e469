#include "platform/x11/text_property.hpp"

#include <xcb-imdkit/encoding.h>

#include <mutex>

#include "base/text.hpp"

namespace stillclick::x11 {

std::string from_compound_text(std::string_view bytes) {
    // The library keeps its converters in globals.
    static std::mutex converters;
    const std::lock_guard lock(converters);
    xcb_compound_text_init();
    size_t length = 0;
    const Owned<char> text(xcb_compound_text_to_utf8(bytes.data(), bytes.size(), &length));
    return text ? std::string(text.get(), length) : std::string();
}

std::string text_of(Link& link, const Property& property) {
    if (property.type == XCB_ATOM_STRING) {
        // Latin-1 is the first 256 characters of Unicode.
        const std::vector<uint8_t> codes(property.bytes.begin(), property.bytes.end());
        return to_utf8(std::u32string(codes.begin(), codes.end()));
    }
    const bool compound = property.type == link.atom("COMPOUND_TEXT");
    return to_utf8(to_utf32(compound ? from_compound_text(property.bytes) : property.bytes));
}

}  // namespace stillclick::x11
