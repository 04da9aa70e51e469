#pragma once

#include "perception/locator/labels.hpp"

namespace stillclick {

/// The mark that would be the next line if this one were part of a paragraph.
std::optional<Rect> line_below(const Rect& line, const View& view);

/// The box of the lines, from this one on, that are proven to spell the text between them.
std::optional<Rect> wrapped_from(const Rect& first, const std::string& text, const View& view, Reader& reader);

}  // namespace stillclick
