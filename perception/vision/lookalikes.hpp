#pragma once

#include <string>
#include <vector>

namespace stillclick {

/// The texts that differ from this one in a single character which looks much the same, such as l for I or 0 for O.
std::vector<std::u32string> lookalikes(const std::u32string& text);

/// Whether nothing in the text could be a lookalike: no such character stands alone, or among those of another kind.
bool is_unmistakable(const std::u32string& text);

/// The ways in which normalised text may be shown, such as three dots for an ellipsis.
std::vector<std::u32string> spellings(const std::u32string& text);

/// What may lie behind a reading, likeliest first. OCR makes up spaces between Chinese characters, and takes their
/// punctuation for Latin.
std::vector<std::u32string> meanings(const std::u32string& reading);

/// Equal, but for such spaces and punctuation.
bool same_but_for_spacing(const std::u32string& reading, const std::u32string& text);

/// The text with an accent put on one letter, or changed on one that has one; or only the latter. The English model
/// reads a letter with an accent as one without.
std::vector<std::u32string> with_accents(const std::u32string& text, bool only_changed = false);

}  // namespace stillclick
