#include "perception/locator/labels.hpp"

#include "base/text.hpp"
#include "perception/elements/parts.hpp"
#include "perception/elements/thing.hpp"
#include "perception/elements/tree.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

bool is_sighted(const std::vector<Sighting>& sightings, const Rect& mark) {
    return std::ranges::any_of(sightings, [&](const Sighting& each) { return overlaps(each.box, mark); });
}

bool any_proven(const std::vector<Sighting>& sightings) { return std::ranges::any_of(sightings, &Sighting::proven); }

std::string longest_piece(const Pattern& pattern) {
    return *std::ranges::max_element(pattern.pieces(), {}, &std::string::size);
}

void add_by_tree(std::vector<Sighting>& found, const Pattern& text, const View& view, const Senses& senses,
                 const std::vector<Rect>& marks) {
    const std::vector<Widget>& widgets = senses.widgets();
    for (const Widget& widget : widgets) {
        if (!text.matches(widget.role == Role::text ? widget.value : widget.name)) continue;
        for (const Rect& mark : marks) {
            if (!overlaps(widget.box, mark) || is_sighted(found, mark)) continue;
            const auto claim = claimed_text(widgets, view, mark);
            if (claim && text.matches(*claim) &&
                bears_out(senses.reader, text_ink(mark, view, senses.reader), *claim)) {
                found.push_back({mark, "accessibility"});
            }
        }
    }
}

/// Whether a mark that is not confirmed may still say the text.
bool may_say(Reader& reader, const Ink& ink, const Pattern& text) {
    const std::string piece = longest_piece(text);
    const std::string guess = reader.guess(ink, piece);
    const bool is_close = text.matches(guess) || (text.exact() && piece.size() > 3 && edit_distance(guess, piece) <= 1);
    return is_close && !reader.read(ink);
}

bool could_hold(const Rect& mark, const Wanted& wanted) {
    const Pattern& text = *wanted.text;
    size_t letters = 0;
    for (const std::string& piece : text.pieces()) letters += to_utf32(piece).size();
    if (letters < 3) return !text.exact() || mark.width < 8 * mark.height;
    const double each = 1.0 * mark.width / mark.height / static_cast<double>(letters);
    if (each < 0.22 || (each > 1.9 && text.exact())) return false;
    // No font changes a text's proportions by more than this.
    return !text.exact() || wanted.looks.empty() || std::ranges::any_of(wanted.looks, [&](const Look& look) {
        const double change = 1.0 * mark.width * look.box.height / (mark.height * look.box.width);
        return change > 0.62 && change < 1.55;
    });
}

bool has_close_neighbour(const Look& look) {
    return look.view && std::ranges::any_of(look.view->layout().marks, [&](const Mark& other) {
               return other.box != look.box && in_row(other.box, look.box) &&
                      2 * gap(other.box, look.box).x <= 3 * look.box.height;
           });
}

/// With `one_style`, a sighting in a font that is known already is enough, and its twins in other fonts are not sought.
void add_by_reading(std::vector<Sighting>& found, const Wanted& wanted, const View& view, Reader& reader,
                    const std::vector<Rect>& marks, bool one_style) {
    const Pattern& text = *wanted.text;
    const Ink* recorded = wanted.looks.empty() ? nullptr : &wanted.looks.front().ink;
    std::vector<Rect> places = with_joins(marks, view);
    const bool close_neighbour = std::ranges::any_of(wanted.looks, has_close_neighbour);
    // Only a text with spaces of its own shows how wide a space is.
    for (const Rect& mark : longest_piece(text).find(' ') == std::string::npos ? std::vector<Rect>{} : marks) {
        std::ranges::copy(halves_of(mark, view, close_neighbour), std::back_inserter(places));
    }
    std::erase_if(places, [&](const Rect& place) { return !could_hold(place, wanted); });
    // A reading is cheap and a proof is not, least of all one that fails. The other places get their turn only if
    // none that reads right is proven, and then only if they read nearly right: OCR is at its worst on a glyph or two.
    const std::string piece = longest_piece(text);
    const size_t letters = to_utf32(piece).size();
    const bool is_readable = std::ranges::none_of(to_utf32(piece), [](char32_t c) { return c > 0x7F && c < 0x2E80; });
    for (const Rect& place : places) {
        if (!one_style || !text.exact()) break;
        const Ink ink = view.ink(place);
        if (!is_sighted(found, place) && reader.recognises(ink, piece) && reader.confirms(ink, text, recorded)) {
            found.push_back({place, "OCR"});
        }
    }
    for (const bool reads_right : {true, false}) {
        if (any_proven(found)) break;
        for (const Rect& place : places) {
            if (is_sighted(found, place)) continue;
            const Ink ink = text_ink(place, view, reader);
            const std::string guess = letters > 1 ? reader.guess(ink, piece) : std::string();
            if (text.matches(guess) != reads_right) continue;
            if (!reads_right && text.exact() && is_readable && letters > 3 && 2 * edit_distance(guess, piece) > letters)
                continue;
            if (reader.confirms(ink, text, recorded)) {
                found.push_back({place, "OCR"});
                for (const Rect& twin : view.marks_like(view.ink(place))) {
                    if (std::ranges::count(marks, twin) > 0 && !is_sighted(found, twin)) found.push_back({twin, "OCR"});
                }
            } else if (may_say(reader, ink, text)) {
                found.push_back({place, "OCR", false});
            }
        }
    }
}

bool same_picture(const Ink& recorded, const Ink& live, const Senses* senses) {
    return same_ink(recorded, live) || (senses != nullptr && same_shape(recorded, live));
}

bool has_companions(const Wanted& wanted, const View& view, const Rect& mark, const Senses* senses) {
    const Rect& main = wanted.looks.front().box;
    const double scale = 1.0 * mark.width / main.width;
    return std::ranges::all_of(wanted.companions, [&](const Look& companion) {
        const Point expected = centre(mark) + (centre(companion.box) - centre(main)) * scale;
        return std::ranges::any_of(view.layout().marks, [&](const Mark& other) {
            return grown(other.box, mark.height, mark.height / 2).contains(expected) &&
                   same_picture(companion.ink, view.ink(other.box), senses);
        });
    });
}

std::vector<Sighting> find_picture(const Wanted& wanted, const View& view, const Senses* senses,
                                   const std::vector<Rect>& marks, std::vector<Sighting> found) {
    if (senses != nullptr && !wanted.looks.empty()) {
        for (const Rect& mark : marks) {
            if (!is_sighted(found, mark) && same_shape(wanted.looks.front().ink, view.ink(mark))) {
                found.push_back({mark, "scaled shapes"});
            }
        }
    }
    if (!wanted.companions.empty()) {
        std::erase_if(found, [&](const Sighting& each) { return !has_companions(wanted, view, each.box, senses); });
    }
    return found;
}

}  // namespace

bool bears_out(Reader& reader, const Ink& ink, const std::string& claim) {
    const std::string guess = normalised(reader.guess(ink, claim));
    const bool is_short = to_utf32(claim).size() < 5;
    if ((guess == claim && !is_short) || reader.confirms(ink, Pattern::literal(claim))) return true;
    if (reader.read(ink)) return false;
    // In a font that is not installed, OCR may slip on a letter of a word. A slip in a number is not told from a
    // change.
    const bool is_words = !is_short && claim.find_first_of("0123456789") == std::string::npos;
    return guess == claim || (is_words && edit_distance(guess, claim) == 1);
}

std::vector<Sighting> find_label(const Wanted& wanted, const View& view, const Senses* senses,
                                 const MarkFilter& filter) {
    const auto passes = [&](const Rect& mark) { return !filter || filter(mark); };
    std::vector<Sighting> found;
    for (const Look& look : wanted.looks) {
        for (const Rect& mark : view.marks_like(look.ink)) {
            if (!is_sighted(found, mark) && passes(mark)) found.push_back({mark, "shapes"});
        }
    }
    // What is around a mark may change how it is cut out. Equal pixels, in it and beside it, need no cutting.
    for (const Look& look : wanted.looks) {
        if (!is_sighted(found, look.box) && stands_in(view, look) && passes(look.box)) {
            found.push_back({look.box, "shapes"});
        }
    }
    if (wanted.looks.empty() && !wanted.picture.empty()) {
        for (const Rect& place : find_exact(view.pixels(), wanted.picture)) {
            if (passes(place)) found.push_back({place, "pixels"});
        }
    }

    std::vector<Rect> marks;
    if (senses != nullptr) {
        for (const Mark& mark : view.layout().marks) {
            if (passes(mark.box)) marks.push_back(mark.box);
        }
    }
    if (!wanted.text) return find_picture(wanted, view, senses, marks, std::move(found));
    if (marks.empty()) return found;
    add_by_tree(found, *wanted.text, view, *senses, marks);
    if (!any_proven(found)) add_by_reading(found, wanted, view, senses->reader, marks, filter != nullptr);
    return found;
}

}  // namespace stillclick
