#include "perception/locator/effects.hpp"

#include "base/text.hpp"
#include "perception/elements/match.hpp"
#include "perception/elements/message.hpp"
#include "perception/elements/parts.hpp"
#include "perception/locator/novelty.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

constexpr size_t most_texts = 4;
constexpr size_t most_read = 16;

bool has_title(const Observation& observation, const std::string& title) {
    return std::ranges::any_of(observation.app_windows(), [&](auto* w) { return is_titled(*w) && w->title == title; });
}

void add_windows(std::vector<Effect>& effects, const Observation& before, const Observation& after,
                 const Namer& namer) {
    for (const Window* window : before.app_windows()) {
        if (is_titled(*window) && after.window(window->id) == nullptr && !has_title(after, window->title)) {
            effects.push_back({WindowClosed{namer.title(window->title)}});
        }
    }
    for (const Window* window : after.app_windows()) {
        const Window* was = before.window(window->id);
        const Pattern title = namer.title(window->title);
        if (is_titled(*window) && (was == nullptr || namer.title(was->title) != title)) {
            effects.push_back({WindowOpen{title}});
        }
    }
}

/// Whether an edge of the window, or another window, may have cut the mark short.
bool is_cut(const Observation& observation, const Window& window, const Rect& mark) {
    return !encloses(grown(bounds(window.pixels), 0, -1), mark) || observation.may_be_cut(window, mark);
}

/// A piece of a phrase whose paper changes along it, as that of a meter does.
bool is_fragment(const Rect& mark, const ElementTree& tree) {
    return tree.owner_of(mark) == nullptr && std::ranges::any_of(tree.view().layout().marks, [&](const Mark& other) {
               return other.box != mark && in_row(other.box, mark) && 2 * gap(other.box, mark).x <= mark.height &&
                      colour_distance(tree.view().ink(other.box).paper, tree.view().ink(mark).paper) > 8;
           });
}

/// What a file chooser lists depends on the machine, not on the app.
bool is_listed_in_dialog(const Window& window, const View& view, const Rect& mark) {
    return window.kind == WindowKind::dialog && is_listed(view, mark);
}

size_t count_of(const std::string& text, const ElementTree& tree) {
    return std::ranges::count_if(tree.elements(),
                                 [&](const Element& each) { return each.accessible && each.text() == text; });
}

/// Whether the toolkit says that the mark is an icon, or a text that was there before: hidden, greyed out or
/// unselected.
bool is_scenery(const Rect& mark, const ElementTree& now, const ElementTree* before) {
    const Element* owner = now.owner_of(mark);
    if (owner == nullptr) return false;
    if (!owner->spelled) return owner->role != Role::text && (!wordy(mark) || owner->role == Role::button);
    return before != nullptr && count_of(owner->text(), *before) >= count_of(owner->text(), now);
}

/// The toolkit's new texts, in place of the marks that they are part of, such as a badge on an icon.
void add_new_texts(std::vector<Rect>& marks, const ElementTree& now, const ElementTree& before) {
    for (const Element& element : now.elements()) {
        if (!element.spelled || element.covered || element.role == Role::text ||
            equal_in(now.view(), before.view(), element.label))
            continue;
        const auto is_part = [&](const Rect& mark) { return overlaps(mark, element.label); };
        const auto own = std::ranges::find_if(
            marks, [&](const Rect& mark) { return is_part(mark) && now.owner_of(mark) == nullptr; });
        if (own != marks.end() && count_of(element.text(), before) < count_of(element.text(), now))
            *own = element.label;
    }
}

/// Highlighting may part a line of code, which is whole again in another look.
void join_echo(std::vector<Rect>& marks, const View& view, const std::string& typed, Reader& reader) {
    if (typed.find(' ') == std::string::npos) return;
    for (const Rect& both : with_joins(marks, view)) {
        const auto is_part = [&](const Rect& mark) { return encloses(both, mark); };
        if (std::ranges::count_if(marks, is_part) != 2 || !reader.confirms(view.ink(both), Pattern::literal(typed)))
            continue;
        *std::ranges::find_if(marks, is_part) = both;
        std::erase_if(marks, [&](const Rect& mark) { return mark != both && is_part(mark); });
        return;
    }
}

/// Messages come first, and the labels of controls last.
int rank_of(const Rect& mark, const ElementTree& tree) {
    if (tree.around(mark, Container::message) != nullptr) return 0;
    const Element* element = tree.at(centre(mark));
    const Role role = element != nullptr ? element->role : Role::label;
    const bool is_control = role == Role::button || role == Role::tab || role == Role::menu;
    return is_control || match_around(tree.view(), mark).framed ? 2 : 1;
}

std::vector<Rect> appeared_in(const Window& window, const Observation& before, const Observation& after,
                              const EffectHints& hints) {
    const View& view = after.view(window);
    const bool is_new_dialog = window.kind == WindowKind::dialog && before.window(window.id) == nullptr;
    std::vector<Rect> marks =
        is_new_dialog ? message_marks(*hints.tree(after, window)) : new_marks(view, before, window.id);
    const Window* was = before.window(window.id);
    if (was != nullptr && was->ours && &before.view(*was) == &view) return {};
    const SharedTree tree = hints.tree(after, window);
    const SharedTree tree_before = was != nullptr && was->ours ? hints.tree(before, *was) : nullptr;
    if (tree_before && tree_before->is_accessible()) add_new_texts(marks, *tree, *tree_before);
    if (tree_before && tree_before->has_dialog() && hints.without_dialog.contains(window.id)) {
        std::erase_if(
            marks, [&](const Rect& mark) { return is_scenery(mark, *tree, hints.without_dialog.at(window.id).get()); });
    }
    std::erase_if(marks, [&, appeared = marks.size()](const Rect& mark) {
        // One glyph that no toolkit vouches for is as likely a piece of something else, unless it is all that is new.
        const bool is_stray =
            mark.width < mark.height && appeared > 1 && tree->owner_of(mark) == nullptr && tree->is_accessible();
        return mark.height < 5 || mark.width < 3 || is_stray || is_cut(after, window, mark) ||
               is_masked(view.ink(mark)) || is_listed_in_dialog(window, view, mark) ||
               is_scenery(mark, *tree, tree_before.get()) || is_fragment(mark, *tree) ||
               (hints.counts && !hints.counts(window, mark));
    });
    if (hints.scrolled && marks.size() > 1) return {};
    std::ranges::stable_sort(marks, {}, [&](const Rect& mark) { return rank_of(mark, *tree); });
    marks.resize(std::min(marks.size(), is_titled(window) ? most_read : most_texts));
    return marks;
}

Effect shown(const Window& window, Name name) { return {Shows{{.label = name.label}}, window.id, std::move(name)}; }

/// Where a text is cut off depends on the font, so only its whole words count.
void allow_for_cut(Name& name, const ElementTree& tree) {
    const Element* owner = tree.owner_of(name.look.box);
    if (owner == nullptr || owner->role != Role::label || !name.text.ends_with("...") ||
        std::ranges::count(name.text, ' ') < 2 || !std::get<Pattern>(name.label).exact())
        return;
    const std::string words = normalised(name.text.substr(0, name.text.size() - 3));
    name.label = Pattern::parse(Pattern::literal(words.substr(0, words.rfind(' ') + 1)).source() + "*");
}

bool has_digit(const Effect& effect) { return effect.name->text.find_first_of("0123456789") != std::string::npos; }

/// Of a whole new page, the heading and the first figures are kept. A picture survives fewer changes of look than
/// text, so one is kept only where there is nothing else, and only among few marks.
void choose(std::vector<Effect>& texts, bool is_only_sign) {
    const auto is_text = [](const Effect& effect) { return effect.name->is_text(); };
    if (!is_only_sign || texts.size() > 2 || std::ranges::any_of(texts, is_text))
        std::erase_if(texts, std::not_fn(is_text));
    if (texts.size() <= most_texts) return;
    const auto captions = std::stable_partition(texts.begin() + 1, texts.end(), has_digit);
    texts.erase(std::clamp(captions, texts.begin() + most_texts / 2, texts.begin() + most_texts), texts.end());
}

/// Whether the same text stood there before, and has only been uncovered, highlighted or underlined, or has ceased to
/// be.
bool is_restyled(const Name& name, const Observation& before, WindowId window, Reader& reader) {
    const Window* was = before.window(window);
    if (was == nullptr || !was->ours) return false;
    std::vector<SharedView> views{before.views.at(window)};
    if (before.may_be_cut(*was, name.look.box) && before.uncovered_views.contains(window))
        std::ranges::copy(before.uncovered_views.at(window), std::back_inserter(views));
    return std::ranges::any_of(views, [&](const SharedView& then) {
        if (same_strokes(then->pixels(), name.look.view->pixels(),
                         grown(name.look.box, name.look.box.height, 0) & then->whole()))
            return true;
        return std::ranges::any_of(then->marks_in(grown(name.look.box, 6, 4)), [&](const Rect& mark) {
            if (std::abs(mark.width - name.look.box.width) > 2 + mark.width / 8) return false;
            const Ink ink = then->ink(mark);
            return name.is_text() ? reader.read(ink) == name.text : colour_distance(ink.paper, name.look.ink.paper) > 8;
        });
    });
}

/// Whether the text has come from another place, where it was in other ink, as a selected file is.
bool was_elsewhere(const Name& name, const Observation& before, WindowId window, Reader& reader) {
    if (!name.is_text() || !wordy(name.look.box) || !before.views.contains(window)) return false;
    const View& then = *before.views.at(window);
    const View& now = *name.look.view;
    return std::ranges::any_of(then.layout().marks, [&](const Mark& mark) {
        // The highlight may be a part of the mark.
        const Size spare = mark.box.size() - name.look.box.size();
        if (std::min(spare.width, spare.height) < -2 || std::max(spare.width, spare.height) > name.look.box.height ||
            equal_in(then, now, mark.box))
            return false;
        const Rect text = grown(mark.box, -spare.width / 2, -std::max(0, spare.height / 2 - 1));
        const Ink ink = then.ink(text);
        return colour_distance(ink.paper, name.look.ink.paper) > 8 && reader.guess(ink, name.text) == name.text &&
               reader.guess(now.ink(text), name.text) != name.text;
    });
}

/// Such as the value or the address of the selected cell, which a bar repeats.
bool repeats_a_cell(const Name& name, const ElementTree& now) {
    const Element* under = now.at(centre(name.look.box));
    if (!name.is_text() || (under != nullptr && under->role == Role::item) ||
        now.around(name.look.box, Container::message) != nullptr)
        return false;
    return std::ranges::any_of(now.elements(), [&](const Element& each) {
        return each.addressed && (each.name == name.text || each.value == name.text);
    });
}

std::vector<Effect> texts_appeared(const Observation& before, const Observation& after, const Namer& namer,
                                   const EffectHints& hints) {
    std::vector<Effect> texts;
    for (const Window* window : after.app_windows()) {
        std::vector<Rect> marks = appeared_in(*window, before, after, hints);
        join_echo(marks, after.view(*window), normalised(hints.typed), namer.reader);
        for (const Rect& mark : marks) {
            Name name = namer.name(after.views.at(window->id), mark, *hints.tree(after, *window), hints.typed);
            const auto is_same = [&](const Effect& other) { return other.name->label == name.label; };
            if (name.fleeting || std::ranges::any_of(texts, is_same) || !(is_titled(*window) || name.is_text()))
                continue;
            if (!name.is_text() && window->kind == WindowKind::dialog && is_crowded(after.view(*window))) continue;
            if (name.is_lone_letter() && marks.size() > 1 && name.text != hints.typed) continue;
            if (hints.is_indicator && hints.is_indicator(name)) continue;
            // Where the toolkit names what is text, the rest is an icon in another state, unless it is on a canvas.
            const SharedTree tree = hints.tree(after, *window);
            const Element* under = tree->at(centre(mark));
            if (!name.is_text() && tree->is_accessible() && (under == nullptr || under->role != Role::area)) continue;
            if (is_restyled(name, before, window->id, namer.reader) ||
                was_elsewhere(name, before, window->id, namer.reader))
                continue;
            if (name.text != normalised(hints.typed) && repeats_a_cell(name, *tree)) continue;
            allow_for_cut(name, *tree);
            texts.push_back(shown(*window, std::move(name)));
            // One entry shows that a menu has opened; the others may come and go.
            if (!is_titled(*window)) break;
        }
    }
    return texts;
}

/// Whether an editor offers to complete a word depends on the pace of the keys.
void drop_completions(std::vector<Effect>& texts, const std::string& typed) {
    const std::string word = lowered(typed.substr(typed.find_last_of(' ') + 1));
    const auto echo = std::ranges::find_if(
        texts, [&](const Effect& each) { return each.name->text.find(normalised(typed)) != std::string::npos; });
    if (word.empty() || echo == texts.end()) return;
    std::erase_if(texts, [&, line = echo->name->look.box](const Effect& each) {
        const Rect& box = each.name->look.box;
        return box.y > line.br().y && gap(box, line).y <= 3 * line.height / 2 && gap(box, line).x <= 4 * line.height &&
               lowered(each.name->text).starts_with(word);
    });
}

std::optional<Effect> text_gone(const Observation& before, const Observation& after, const Namer& namer,
                                const EffectHints& hints) {
    for (const Window* was : before.app_windows()) {
        const Window* window = after.window(was->id);
        if (window == nullptr || !after.covers(*window, bounds(window->pixels)).empty()) continue;
        for (const Rect& mark : new_marks(before.view(*was), after, was->id)) {
            const auto still_shows = [&](const auto& entry) {
                return !entry.second->marks_like(before.view(*was).ink(mark)).empty();
            };
            if (!wordy(mark) || is_cut(before, *was, mark) || std::ranges::any_of(after.views, still_shows)) continue;
            if (is_listed_in_dialog(*was, before.view(*was), mark)) continue;
            // Without the toolkit's word, text that has other paper in its place may only be under a menu.
            const View& view = after.view(*window);
            const bool is_owned = hints.tree(before, *was)->owner_of(mark) != nullptr;
            if (same_strokes(before.view(*was).pixels(), view.pixels(), mark)) continue;
            if (!is_owned && colour_distance(before.view(*was).ink(mark).paper, view.main_colour(mark)) > 8) continue;
            const SharedTree tree = hints.tree(after, *window);
            if (is_scenery(mark, *hints.tree(before, *was), tree.get())) continue;
            if (tree->around(mark, Container::dialog) != nullptr &&
                hints.tree(before, *was)->around(mark, Container::dialog) == nullptr)
                continue;
            Name name = namer.name(before.views.at(was->id), mark, *hints.tree(before, *was));
            if (!name.is_text() || name.fleeting || (hints.is_indicator && hints.is_indicator(name))) continue;
            // Selected or emboldened text has other ink, and has not gone.

            const Recognizers recognizers{namer.reader, [&]() -> auto& { return *tree; }};
            if (!find_label(name.wanted(), after.view(*window), &recognizers).empty()) continue;
            return Effect{Absent{{.label = name.label}}, was->id, std::move(name)};
        }
    }
    return {};
}

}  // namespace

std::vector<Effect> effects_between(const Observation& before, const Observation& after, const Namer& namer,
                                    const EffectHints& hints) {
    std::vector<Effect> effects;
    add_windows(effects, before, after, namer);
    std::vector<Effect> texts = texts_appeared(before, after, namer, hints);
    drop_completions(texts, hints.typed);
    // Where a window tells that the step has worked, the captions and rulers of a whole new view add nothing.
    if (!effects.empty() && texts.size() > 2 * most_texts) {
        std::erase_if(texts, [&](const Effect& effect) {
            const bool says_an_amount = has_digit(effect) && effect.name->text.size() > 3;
            return before.window(effect.window) != nullptr && !says_an_amount &&
                   rank_of(effect.name->look.box, *hints.tree(after, *after.window(effect.window))) > 0;
        });
    }
    choose(texts, effects.empty());
    effects.insert(effects.end(), texts.begin(), texts.end());
    if (effects.empty() && !hints.scrolled && !hints.selected) {
        if (auto gone = text_gone(before, after, namer, hints)) effects.push_back(std::move(*gone));
    }
    return effects;
}

}  // namespace stillclick
