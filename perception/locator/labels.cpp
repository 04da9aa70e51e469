#include "perception/locator/labels.hpp"

#include "base/text.hpp"
#include "perception/elements/match.hpp"
#include "perception/elements/parts.hpp"
#include "perception/locator/wrapped_text.hpp"
#include "perception/vision/colour.hpp"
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

void add_by_tree(std::vector<Sighting>& found, const Pattern& text, const Recognizers& recognizers,
                 const MarkFilter& filter) {
    const ElementTree& tree = recognizers.tree();
    // One icon, or one start of a text, may serve for several things, which their names tell apart.
    std::erase_if(found, [&](const Sighting& each) {
        const Element* owner = tree.owner_of(each.box);
        if (owner != nullptr && owner->spelled && !text.matches(owner->text()) && is_cut_short(each.box, tree.view()) &&
            !text.matches(recognizers.reader.guess(tree.view().ink(each.box))))
            return true;
        return owner != nullptr && !owner->spelled && !wordy(each.box) && owner->role == Role::button &&
               !text.matches(owner->name) && !text.matches(recognizers.reader.guess(tree.view().ink(each.box)));
    });
    for (const Element& element : tree.elements()) {
        if (!element.accessible || element.covered || element.is_container()) continue;
        const bool by_text = !element.text().empty() && !element.label.empty() && text.matches(element.text());
        // A field's name is mostly that of its caption, which is found as itself.
        const bool by_name = !element.name.empty() && element.role != Role::text && text.matches(element.name);
        if (!by_text && !by_name) continue;
        const Rect& box = element.label.empty() ? element.box : element.label;
        const auto known = std::ranges::find_if(found, [&](const Sighting& each) { return overlaps(each.box, box); });
        if (known != found.end()) {
            if (known->element == nullptr) known->element = &element;
        } else if (!filter || filter(box)) {
            const bool is_sure = !is_contradicted(element, tree.view(), recognizers.reader);
            // A text that has too little room shows only a part of itself.
            if (is_sure || element.text().find(recognizers.reader.guess(tree.view().ink(box))) != std::string::npos)
                found.push_back({box, "accessibility", is_sure, &element});
        }
    }
    // A check box that shows nothing but its box has the name of the label beside it.
    const auto shows_it = [](const Sighting& each) { return each.element == nullptr || each.element->spelled; };
    if (std::ranges::none_of(found, shows_it)) return;
    std::erase_if(found, [&](const Sighting& each) {
        const Role role = shows_it(each) ? Role::label : each.element->role;
        return role == Role::checkbox || role == Role::radio || role == Role::slider || role == Role::area;
    });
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

void add_wrapped(std::vector<Sighting>& found, const Pattern& text, const Recognizers& recognizers,
                 const std::vector<Rect>& marks) {
    const std::string& whole = text.pieces().front();
    const auto may_break = [](char32_t character) { return character == ' ' || character >= 0x3000; };
    if (!text.exact() || std::ranges::none_of(to_utf32(whole), may_break)) return;
    const ElementTree& tree = recognizers.tree();
    for (const Rect& mark : marks) {
        // A toolkit gives a text whole, and two of its texts are not one.
        const Element* owner = tree.owner_of(mark);
        if ((owner != nullptr && owner->role != Role::text) || mark.width > mark.height * std::ssize(whole)) continue;
        if (const auto box = wrapped_from(mark, whole, tree.view(), recognizers.reader)) found.push_back({*box, "OCR"});
    }
}

/// A doubt is over where the toolkit and a reading agree on another text.
bool says_otherwise(const Sighting& sighting, const Pattern& text, const Recognizers& recognizers) {
    if (sighting.proven) return false;
    const Element* owner = recognizers.tree().owner_of(sighting.box);
    return owner != nullptr && !text.matches(owner->text()) &&
           recognizers.reader.guess(recognizers.tree().view().ink(sighting.box), owner->text()) == owner->text();
}

bool same_picture(const Ink& recorded, const Ink& live, const Recognizers* recognizers) {
    return same_ink(recorded, live) || (recognizers != nullptr && same_shape(recorded, live));
}

bool has_companions(const Wanted& wanted, const View& view, const Rect& mark, const Recognizers* recognizers) {
    const Rect& main = wanted.looks.front().box;
    const double scale = 1.0 * mark.width / main.width;
    return std::ranges::all_of(wanted.companions, [&](const Look& companion) {
        const Point expected = centre(mark) + (centre(companion.box) - centre(main)) * scale;
        return std::ranges::any_of(view.layout().marks, [&](const Mark& other) {
            return grown(other.box, mark.height, mark.height / 2).contains(expected) &&
                   same_picture(companion.ink, view.ink(other.box), recognizers);
        });
    });
}

/// The icons of a crowded toolbar may be one mark, or several where a highlight parts them.
void add_among_icons(std::vector<Sighting>& found, const Look& icon, const View& view, const std::vector<Rect>& marks) {
    if (!icon.view || wordy(icon.box) || 2 * icon.box.height < 3 * icon.view->line_height()) return;
    for (const Rect& mark : marks) {
        if (!wordy(mark) || 2 * mark.height < 3 * view.line_height()) continue;
        for (const Rect& run : runs_of(mark, view, 3 * mark.height / 2)) {
            if (!run.empty() && !is_sighted(found, run) && same_shape(icon.ink, view.ink(run)))
                found.push_back({run, "scaled shapes"});
        }
    }
}

std::vector<Sighting> find_picture(const Wanted& wanted, const View& view, const Recognizers* recognizers,
                                   const std::vector<Rect>& marks, std::vector<Sighting> found) {
    if (recognizers != nullptr && !wanted.looks.empty()) {
        for (const Rect& mark : marks) {
            if (!is_sighted(found, mark) && same_shape(wanted.looks.front().ink, view.ink(mark))) {
                found.push_back({mark, "scaled shapes"});
            }
        }
        if (found.empty()) add_among_icons(found, wanted.looks.front(), view, marks);
    }
    if (!wanted.companions.empty()) {
        std::erase_if(found,
                      [&](const Sighting& each) { return !has_companions(wanted, view, each.box, recognizers); });
    }
    return found;
}

}  // namespace

bool is_cut_short(const Rect& label, const View& view) {
    const cv::Mat coverage = view.ink(label).coverage;
    const int width = std::min(coverage.cols, coverage.rows / 2);
    return cv::countNonZero(coverage(Rect(coverage.cols - width, 0, width, coverage.rows / 2)) > faintest_ink) == 0;
}

bool is_contradicted(const Element& element, const View& view, Reader& reader) {
    if (!element.spelled || !wordy(element.label) || view.marks_in(element.label).size() != 1) return false;
    const std::string claim = normalised(element.text());
    const Ink ink = text_ink(element.label, view, reader);
    if (normalised(reader.guess(ink, claim)) == claim || reader.confirms(ink, Pattern::literal(claim))) return false;
    const auto read = reader.read(ink);
    // In many fonts these are one stroke.
    const auto is_same = [](char a, char b) {
        return a == b || (std::string_view("Il|").find(a) != std::string_view::npos &&
                          std::string_view("Il|").find(b) != std::string_view::npos);
    };
    if (!read || std::ranges::equal(*read, claim, is_same)) return false;
    // Its first letters may have been taken for an icon, as they are with a line under them.
    if (ink.coverage.cols < element.label.width && claim.ends_with(*read)) return false;
    // A control's name may lack the mark of a shortcut, or have what its dots stand for.
    const Pattern shown = Pattern::generalised(*read, {{"...", "*"}});
    // A colon may stand too far off to be in the mark.
    return !shown.matches(claim) && *read != claim + ":" && *read + ":" != claim;
}

std::vector<Sighting> find_label(const Wanted& wanted, const View& view, const Recognizers* recognizers,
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
    if (recognizers != nullptr) {
        for (const Mark& mark : view.layout().marks) {
            if (passes(mark.box)) marks.push_back(mark.box);
        }
    }
    if (!wanted.text) return find_picture(wanted, view, recognizers, marks, std::move(found));
    if (recognizers == nullptr) return found;
    add_by_tree(found, *wanted.text, *recognizers, filter);
    if (!any_proven(found) && !marks.empty())
        add_by_reading(found, wanted, view, recognizers->reader, marks, filter != nullptr);
    std::erase_if(found, [&](const Sighting& each) { return says_otherwise(each, *wanted.text, *recognizers); });
    if (!any_proven(found)) add_wrapped(found, *wanted.text, *recognizers, marks);
    return found;
}

}  // namespace stillclick
