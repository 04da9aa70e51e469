#include "recorder/account_finder.hpp"

#include "base/text.hpp"
#include "perception/elements/parts.hpp"
#include "perception/locator/account.hpp"
#include "perception/locator/find.hpp"
#include "perception/vision/spelling.hpp"

namespace stillclick {
namespace {

constexpr std::string_view variable = "${account}";

/// Whether OCR is apt to take one for the other.
bool look_alike(char32_t a, char32_t b) {
    const auto both_in = [&](std::u32string_view set) { return set.find(a) != set.npos && set.find(b) != set.npos; };
    return a == b || both_in(U"0OoQ") || both_in(U"1lIi|") || both_in(U"5Ss") || both_in(U"-_—–");
}

/// The reading with the name in place of what OCR made of it, if it has something that looks like the name.
std::optional<std::string> corrected(const std::string& reading, const std::string& name) {
    std::u32string text = to_utf32(normalised(reading));
    const std::u32string wanted = to_utf32(name);
    for (size_t at = 0; at + wanted.size() <= text.size(); ++at) {
        size_t misread = 0;
        for (size_t index = 0; index < wanted.size(); ++index) {
            const char32_t seen = text[at + index];
            // The English model leaves accents out, or makes another letter of them.
            const bool is_accented = wanted[index] > 0x7F && wanted[index] < 0x250 && seen > ' ';
            if (!look_alike(seen, wanted[index]) && !is_accented)
                misread += is_han(seen) && is_han(wanted[index]) ? 1 : 2;
        }
        if (misread < std::min<size_t>(2, wanted.size())) return to_utf8(text.replace(at, wanted.size(), wanted));
    }
    return {};
}

/// The name, with a question mark for the words that stand before or after it.
std::optional<std::string> proven_at_an_end(const View& view, const Rect& mark, const std::string& name,
                                            Reader& reader) {
    const auto says_it = [&](const Rect& part) { return reader.confirms(view.ink(part), Pattern::literal(name)); };
    if (says_it(mark)) return name;
    for (const auto& [head, tail] : cuts_of(mark, view)) {
        if (says_it(tail)) return "? " + name;
        if (says_it(head)) return name + " ?";
    }
    return {};
}

/// Chinese has no spaces to end a name with. The phrase around it is bound as a whole, which ends it too.
bool names(const std::string& text, const std::string& name) {
    return has_name(text, name) || (is_han(to_utf32(name).front()) && text.find(name) != std::string::npos);
}

}  // namespace

Pattern AccountFinder::with_variable(const Pattern& pattern) const {
    std::string source = pattern.source();
    const std::string spelled = Pattern::literal(name_).source();
    const size_t at = source.find(spelled);
    return at == std::string::npos ? pattern : Pattern::parse(source.replace(at, spelled.size(), variable));
}

void AccountFinder::note_typed(const std::string& text) { was_typed_ |= names(text, name_); }

void AccountFinder::add(Place place) {
    if (std::ranges::find(places_, place.check, &Place::check) == places_.end()) places_.push_back(std::move(place));
}

/// A title may name the document too, so looser forms of it are followed beside the exact one.
void AccountFinder::add_titles(const Observation& frame, const Namer& namer) {
    for (const Window* window : frame.app_windows()) {
        if (!is_titled(*window) || !names(window->title, name_)) continue;
        const std::string exact = with_variable(namer.title(window->title)).source();
        const size_t at = exact.find(variable);
        if (at == std::string::npos) continue;
        const size_t end = at + variable.size();
        for (const std::string& form :
             {exact, exact.substr(0, end) + "*", "*" + exact.substr(at), std::string("*${account}*")}) {
            add({WindowOpen{Pattern::parse(form)}});
        }
    }
}

std::optional<Name> AccountFinder::phrase_at(const Sight& sight, const Rect& mark, const Namer& namer) const {
    const Ink ink = sight.view->ink(mark);
    auto guessed = corrected(namer.reader.guess(ink, name_), name_);
    // OCR makes nothing of other scripts, but the name can still be proven as the first or last words of the mark.
    if (!guessed && std::ranges::any_of(to_utf32(name_), [](char32_t c) { return c >= 0x250 && !is_han(c); })) {
        guessed = proven_at_an_end(*sight.view, mark, name_, namer.reader);
    }
    const auto claims_it = [&](const Widget& w) { return overlaps(w.box, mark) && names(w.name, name_); };
    if (!guessed && std::ranges::none_of(sight.tree->widgets(), claims_it)) return {};

    Name name = namer.name(sight.view, mark, *sight.tree, guessed.value_or(""));
    if (name.is_text()) {
        if (!names(name.text, name_)) return {};
        name.label = with_variable(std::get<Pattern>(name.label));
        return name;
    }
    // The person has said what the name is, and the sample's glyphs will prove it. The words around it are not sure.
    if (!guessed || !names(*guessed, name_)) return {};
    name.text = *guessed;
    name.label = Pattern::parse((guessed->starts_with(name_) ? "" : "*") + std::string(variable) +
                                (guessed->ends_with(name_) ? "" : "*"));
    return name;
}

void AccountFinder::add_text(const Sight& sight, WindowId window, const Rect& mark, const Namer& namer) {
    const auto phrase = phrase_at(sight, mark, namer);
    // What stands in a field was typed, and proves nothing.
    if (!phrase || subject_at(*sight.tree, centre(mark), false).role == Role::text) return;
    const auto is_its_field = [&](const Rect& field) {
        return encloses(field, mark) && field.height < 4 * mark.height;
    };
    if (was_typed_ && !sight.tree->is_accessible() && std::ranges::any_of(fields_in(*sight.view), is_its_field)) return;
    // A bare name could as well be one of a list, so it is bound to what stands next to it.
    const Subject subject{match_around(*sight.view, mark)};
    Description description = describe_subject(sight, subject, centre(mark), namer, phrase->text == name_);
    if (!description.target.label) return;
    description.target.label = phrase->label;
    description.target.checked.reset();
    description.names.front() = *phrase;

    Query query = description.query();
    query.label->text = query.label->text->bound({{"account", name_}});
    attach_recording(query, {sight.view, description.region});
    add({Shows{description.target}, description.names, {}, query, window, mark});
}

bool AccountFinder::is_showing(Place& place, const Episode& episode, const Observation& frame,
                               const Namer& namer) const {
    const auto windows = frame.app_windows();
    if (const auto* titled = std::get_if<WindowOpen>(&place.check)) {
        const Pattern title = titled->title.bound({{"account", name_}, {"HOME", namer.home}});
        return std::ranges::any_of(windows, [&](const Window* window) {
            return title.matches(window->title) && (title.exact() || has_name(window->title, name_));
        });
    }
    if (const Window* last = frame.window(place.window); last != nullptr && !frame.covers(*last, place.box).empty()) {
        return true;
    }
    return std::ranges::any_of(windows, [&](const Window* window) {
        if (!is_titled(*window)) return false;
        const Sight sight = episode.sight(frame, window->id);
        const Recognizers recognizers{namer.reader, [&]() -> auto& { return *sight.tree; }};
        Finding finding = find(*place.query, *sight.view, nullptr);
        if (finding.matches.empty()) finding = find(*place.query, *sight.view, &recognizers);
        if (finding.matches.empty()) return false;
        place.window = window->id;
        place.box = finding.matches.front().label;
        return true;
    });
}

void AccountFinder::look(size_t step, const Episode& episode, const Observation& frame, const Namer& namer) {
    const auto follow = [&] {
        bool any = false;
        for (Place& place : places_) {
            place.steps.erase(step);
            if (!is_showing(place, episode, frame, namer)) continue;
            place.steps.insert(step);
            any = true;
        }
        return any;
    };
    if (follow()) return;
    add_titles(frame, namer);
    for (const Window* window : frame.app_windows()) {
        if (!is_titled(*window)) continue;
        const Sight sight = episode.sight(frame, window->id);
        for (const Mark& mark : sight.view->layout().marks) {
            if (mark.box.width > mark.box.height || name_.size() <= 3) add_text(sight, window->id, mark.box, namer);
        }
    }
    follow();
}

const AccountFinder::Place* AccountFinder::best() const {
    // Among equals: the one that lasts, then a title, which needs no reading, then the one found first.
    const auto best = std::ranges::max_element(places_, {}, [](const Place& place) {
        return std::tuple(place.steps.size(), place.steps.empty() ? 0 : *place.steps.rbegin(), !place.query);
    });
    return best == places_.end() || best->steps.empty() ? nullptr : &*best;
}

}  // namespace stillclick
