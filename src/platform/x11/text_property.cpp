#include "platform/x11/text_property.hpp"

#include <iconv.h>

#include <algorithm>
#include <map>

#include "schema/text.hpp"

namespace stillclick::x11 {
namespace {

std::string converted(std::string bytes, const char* encoding) {
    std::string text(bytes.size() * 4, '\0');
    char* in = bytes.data();
    char* out = text.data();
    size_t in_left = bytes.size();
    size_t out_left = text.size();
    iconv_t converter = iconv_open("UTF-8//IGNORE", encoding);
    if (reinterpret_cast<intptr_t>(converter) == -1) return {};
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    text.resize(text.size() - out_left);
    return text;
}

/// Compound text switches character sets by escape sequences, and iconv knows the sets but not the whole.
std::string from_compound_text(std::string_view bytes) {
    static const std::map<std::string_view, const char*> sets = {
        {"-A", "ISO-8859-1"},  {"-B", "ISO-8859-2"},  {"-C", "ISO-8859-3"},  {"-D", "ISO-8859-4"},
        {"-L", "ISO-8859-5"},  {"-G", "ISO-8859-6"},  {"-F", "ISO-8859-7"},  {"-H", "ISO-8859-8"},
        {"-M", "ISO-8859-9"},  {"-T", "ISO-8859-11"}, {"-Y", "ISO-8859-13"}, {"-_", "ISO-8859-14"},
        {"-b", "ISO-8859-15"}, {"-f", "ISO-8859-16"}, {")I", "SHIFT_JIS"},   {"$(A", "EUC-CN"},
        {"$(B", "EUC-JP"},     {"$(C", "EUC-KR"},     {"$)A", "EUC-CN"},     {"$)B", "EUC-JP"},
        {"$)C", "EUC-KR"},     {"%G", "UTF-8"}};
    std::string text;
    const char* upper_half = "ISO-8859-1";
    std::string_view escape;
    for (;;) {
        std::string run(bytes.substr(0, bytes.find('\x1b')));
        bytes.remove_prefix(run.size());
        const char* encoding = sets.contains(escape) ? sets.at(escape) : upper_half;
        if (escape.starts_with("$(")) {
            for (char& byte : run) byte = static_cast<char>(byte | 0x80);
        } else if (!escape.starts_with('%')) {
            upper_half = encoding;
        }
        text += converted(std::move(run), encoding);
        const auto last = std::ranges::find_if(bytes, [](char byte) { return byte >= '0'; });
        if (last == bytes.end()) return text;
        escape = bytes.substr(1, last - bytes.begin());
        bytes.remove_prefix(escape.size() + 1);
    }
}

}  // namespace

std::string text_of(Link& link, const Property& property) {
    if (property.type == XCB_ATOM_STRING) return converted(property.bytes, "ISO-8859-1");
    if (property.type == link.atom("COMPOUND_TEXT")) return from_compound_text(property.bytes);
    return to_utf8(to_utf32(property.bytes));
}

}  // namespace stillclick::x11
