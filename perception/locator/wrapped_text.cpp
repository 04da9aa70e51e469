#include "perception/locator/wrapped_text.hpp"

#include "base/text.hpp"
#include "perception/elements/parts.hpp"

namespace stillclick {
namespace {

/// How much of the text the line holds, by its reading: up to a space or, in Chinese, any character.
size_t length_of_line(const std::string& reading, const std::string& text) {
    size_t best = 0;
    size_t least = reading.size() / 3 + 1;
    for (size_t end = 1; end <= text.size() && end <= 2 * reading.size(); ++end) {
        const bool may_break = end == text.size() || text[end] == ' ' || static_cast<unsigned char>(text[end]) >= 0xE3;
        const size_t apart = may_break ? edit_distance(reading, text.substr(0, end)) : least;
        if (apart >= least) continue;
        least = apart;
        best = end;
    }
    return best;
}

}  // namespace

std::optional<Rect> line_below(const Rect& line, const View& view) {
    std::optional<Rect> next;
    for (const Mark& mark : view.layout().marks) {
        const Point apart = gap(mark.box, line);
        const bool follows = mark.box.y >= line.br().y - 1 && apart.x == 0 && !is_speck(mark.box) &&
                             2 * apart.y <= 3 * std::max(line.height, mark.box.height);
        if (follows && (!next || mark.box.y < next->y)) next = mark.box;
    }
    return next;
}

std::optional<Rect> wrapped_from(const Rect& first, const std::string& text, const View& view, Reader& reader) {
    if (!line_below(first, view)) return {};
    std::vector<std::pair<Ink, std::string>> lines;
    Rect all;
    std::string rest = text;
    for (std::optional<Rect> line = first; !rest.empty(); line = line_below(*line, view)) {
        if (!line) return {};
        const Ink ink = text_ink(*line, view, reader);
        const size_t length = length_of_line(reader.guess(ink, rest), rest);
        if (length == 0) return {};
        lines.emplace_back(ink, rest.substr(0, length));
        rest = normalised(rest.substr(length));
        all |= *line;
    }
    const auto is_proven = [&](const auto& line) { return reader.confirms(line.first, Pattern::literal(line.second)); };
    return lines.size() > 1 && std::ranges::all_of(lines, is_proven) ? std::optional(all) : std::nullopt;
}

}  // namespace stillclick
