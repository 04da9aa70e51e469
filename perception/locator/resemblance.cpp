#include "perception/locator/resemblance.hpp"

#include <algorithm>
#include "base/text.hpp"
#include "perception/elements/match.hpp"
#include "perception/elements/parts.hpp"
#include "perception/locator/wrapped_text.hpp"

namespace stillclick {
namespace {

/// OCR makes up to this many characters of an icon.
constexpr size_t most_strays = 2;
constexpr size_t most_lines = 12;

/// What is left of a text once all that OCR gets wrong most is taken out.
std::u32string skeleton(const std::string& text) {
    std::u32string kept;
    for (const char32_t character : to_utf32(lowered(text))) {
        if (character == '0') {
            kept += 'o';
        } else if (character == '1' || character == 'i' || character == '|') {
            kept += 'l';
        } else if (is_letter(character) || (character >= '2' && character <= '9')) {
            kept += character;
        }
    }
    return kept;
}

bool is_close(std::u32string_view reading, std::u32string_view wanted) {
    return edit_distance(to_utf8(reading), to_utf8(wanted)) <= wanted.size() / 4;
}

bool resembles(const std::string& reading, const Pattern& text) {
    const std::u32string seen = skeleton(reading);
    size_t at = 0;
    for (size_t index = 0; index < text.pieces().size(); ++index) {
        const std::u32string piece = skeleton(text.pieces()[index]);
        if (piece.empty() && !text.exact()) continue;
        // Stray characters would make anything of a very short text.
        const size_t strays = piece.size() > most_strays ? most_strays : 0;
        const bool is_last = index + 1 == text.pieces().size();
        bool found = false;
        for (size_t start = at; !found && start < seen.size() && (index > 0 || start <= strays); ++start) {
            for (const size_t length : {piece.size(), piece.size() - 1, piece.size() + 1}) {
                const size_t end = std::min(seen.size(), start + length);
                if (found || piece.empty() || (is_last && seen.size() - end > strays)) continue;
                found = is_close(std::u32string_view(seen).substr(start, end - start), piece);
                if (found) at = end;
            }
        }
        if (!found) return false;
    }
    return true;
}

/// `Invoice 20...` may be `Invoice 2024`.
bool is_its_start(const std::string& reading, const Pattern& text) {
    const std::u32string seen = skeleton(reading);
    return reading.ends_with("..") && seen.size() > most_strays && skeleton(text.pieces().front()).starts_with(seen);
}

}  // namespace

std::vector<Rect> places_resembling(const Pattern& text, const Recognizers& recognizers) {
    const ElementTree& tree = recognizers.tree();
    const View& view = tree.view();
    Reader& reader = recognizers.reader;
    std::vector<Rect> marks = view.marks_in(view.whole());
    std::erase_if(marks, [&](const Rect& mark) {
        const Element* owner = tree.owner_of(mark);
        return is_speck(mark) || (owner != nullptr && owner->role != Role::text && (owner->spelled || !wordy(mark)));
    });
    std::vector<Ink> inks;
    inks.reserve(marks.size());
    for (const Rect& mark : marks) inks.push_back(view.ink(mark));
    reader.read_ahead(inks);

    const std::string hint = *std::ranges::max_element(text.pieces(), {}, &std::string::size);
    std::vector<Rect> places;
    for (const Rect& first : marks) {
        std::vector<Rect> lines;
        std::string reading;
        for (std::optional<Rect> line = first; line && lines.size() < most_lines; line = line_below(*line, view)) {
            if (!lines.empty() && (!text.exact() ? lines.size() > 3 : skeleton(reading).size() > skeleton(hint).size()))
                break;
            lines.push_back(*line);
            reading += (reading.empty() ? "" : " ") + reader.guess(view.ink(*line), hint);
            if (!resembles(reading, text) && !is_its_start(reading, text)) continue;
            std::string sure;
            const bool is_read = std::ranges::all_of(lines, [&](const Rect& each) {
                const auto read = reader.read(text_ink(each, view, reader));
                if (read) sure += (sure.empty() ? "" : " ") + *read;
                return read.has_value();
            });
            if (!is_read || text.matches(sure) || is_its_start(sure, text)) places.push_back(first | *line);
            break;
        }
    }
    return places;
}

}  // namespace stillclick
