#pragma once

#include <string>
#include <string_view>

/// What yaml-cpp does not tell: where a value ends, how it was spelled, and what its author may have meant.
namespace stillclick::yaml {

/// The first offset from `at` that is not in white space or a comment.
size_t skip_blanks(std::string_view source, size_t at);

/// The end of the anchor or alias that begins here.
size_t name_end(std::string_view source, size_t at);

/// The end of the scalar that begins here and was read as `text`. Throws Problem if it was not read whole.
size_t scalar_end(std::string_view source, size_t at, std::string_view text);

/// The end of a list or map in brackets, from the end of its last item.
size_t bracket_end(std::string_view source, size_t at);

/// The `~` or `null` that stands here, or nothing where a value was left out.
std::string_view null_spelling(std::string_view source, size_t at, bool is_key);

/// Throws Problem for text that is not UTF-8 or holds a control character.
void check_characters(std::string_view source);

/// yaml-cpp's message, with the likely cause in its place where there is one.
std::string explained(std::string_view source, size_t at, const std::string& message);

}  // namespace stillclick::yaml
