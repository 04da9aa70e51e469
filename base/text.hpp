#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stillclick {

/// Bytes that are not UTF-8 become U+FFFD.
std::u32string to_utf32(std::string_view text);
std::string to_utf8(std::u32string_view text);

/// Text as it is compared: composed (NFC), trimmed, each run of white space one space, an ellipsis three dots.
std::string normalised(std::string_view text);

/// How many characters must be added, removed or replaced to turn one text into the other.
size_t edit_distance(std::string_view a, std::string_view b);

/// The line of the text that a reading stands for, if one is near enough.
std::optional<std::string> nearest_line(const std::string& text, const std::string& reading);

/// With control characters spelled out, since text from a screen or an app must not steer the terminal.
std::string printable(std::string_view text);

/// The same for each line. None of them is taken for a command by a CI service.
std::vector<std::string> printable_lines(std::string_view text);

/// In any script.
bool is_letter(char32_t character);

std::string lowered(std::string_view text);

/// `; did you mean "click"?` for the choice that the word is a slip for, or nothing.
std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& choices);

}  // namespace stillclick
