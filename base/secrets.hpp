#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stillclick {

inline constexpr std::string_view secret_mask = "***";

/// The text with the mask in place of each secret, be it plain or escaped for a URL, JSON or HTML, and in place of
/// each part of one that is too long or too odd to be there by chance.
std::string without_secrets(std::string_view text, const std::vector<std::string>& secrets);

/// The same for text that was read from pixels, in which up to a quarter of a secret may be misread or missing.
std::string without_misread_secrets(std::string_view text, const std::vector<std::string>& secrets);

}  // namespace stillclick
