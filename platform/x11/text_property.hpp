#pragma once

#include <string>

#include "platform/x11/link.hpp"

namespace stillclick::x11 {

/// As UTF-8; empty if it is not compound text.
std::string from_compound_text(std::string_view bytes);

/// The text of a STRING, COMPOUND_TEXT or UTF8_STRING property, as valid UTF-8.
std::string text_of(Link& link, const Property& property);

}  // namespace stillclick::x11
