#include "perception/locator/find.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "base/text.hpp"
#include "perception/locator/blanks.hpp"
#include "perception/locator/headings.hpp"
#include "perception/locator/nearness.hpp"
#include "perception/locator/placement.hpp"
#include "perception/locator/resemblance.hpp"
#include "perception/vision/colour.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

/// What the description rests on is compared even where it was seen to move by itself.
std::vector<Rect> masks_of(const Recorded& recorded) {
    std::vector<Rect> masks = recorded.live;
    std::erase_if(masks, [&](const Rect& mask) {
        const auto is_in_it = [&](const Anchor& anchor) { return overlaps(anchor.box, mask); };
        return mask.width > 3 &&
               (overlaps(mask, recorded.match.label) || std::ranges::any_of(recorded.match.anchors, is_in_it));
    });
    return masks;
}

bool shows_the_recording(const Recorded& recorded, const View& view) {
    if (recorded.view->whole() != view.whole()) return false;
    const std::vector<Rect> masks = masks_of(recorded);
    return masks.empty() ? view.is_copy_of(*recorded.view)
                         : differences(recorded.view->pixels(), view.pixels(), masks).empty();
}

/// An empty field has no marks, so the rest of the window may be the same without it.
bool has_lost_its_outline(const Recorded& recorded, const View& view) {
    const auto is_flat = [](const Image& pixels) {
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(pixels, mean, deviation);
        return cv::norm(deviation) < 1;
    };
    const Rect around = grown(recorded.match.box, 3, 3) & view.whole();
    return recorded.match.label.empty() && !around.empty() && is_flat(view.pixels()(around)) &&
           !is_flat(recorded.view->pixels()(around & recorded.view->whole()));
}

Finding as_recorded(const Recorded& recorded, std::string_view how) {
    Finding finding{.matches = {recorded.match}, .twins = recorded.twins, .equal_pixels = how == "pixels"};
    finding.matches.front().how = how;
    return finding;
}

Match match_for(const Sighting& sighting, const View& view, const Recognizers* recognizers) {
    const Element* element = sighting.element;
    const bool shows_nothing = element != nullptr && element->label.empty();
    Match match = shows_nothing ? Match{.box = element->box} : match_around(view, sighting.box);
    match.how = sighting.how;
    if (element != nullptr && element->role != Role::text) match.box = element->box | match.label;
    if (recognizers != nullptr && (element == nullptr || element->role == Role::label))
        element = recognizers->tree().control_of(sighting.box);
    if (element != nullptr) match.widget = *element;
    return match;
}

void turn_down(Finding& finding, const Query& query, const std::string& why, const auto& condition) {
    std::erase_if(finding.matches, [&](const Match& match) {
        if (!condition(match)) return false;
        const Target bare{.label = query.target.label, .role = query.target.label ? std::nullopt : query.target.role};
        finding.misses.push_back({describe(bare), match.box, why});
        return true;
    });
}

bool has_role(const Match& match, Role role, const View& view) {
    if (match.widget && match.widget->role != Role::area) return match.widget->role == role;
    if (role == Role::checkbox || role == Role::radio) return match.toggle.has_value();
    if (role == Role::text) return overlaps_any(fields_in(view), match.label);
    return role == Role::button ? match.framed : !match.framed && !match.toggle;
}

void keep_role(Finding& finding, const Query& query, const View& view) {
    const Role role = *query.target.role;
    // A flat button cannot be told from plain text by its pixels, so there the role only chooses between twins. That
    // is not enough if the recording had such a twin: it would be all that is left once the target has gone.
    const bool had_twin = query.recorded && find_label(*query.label, *query.recorded->view, nullptr).size() > 1;
    // What was recorded as a button by its looks, such as a scroll bar's arrow, is one whatever the toolkit calls it.
    const bool goes_by_looks =
        role == Role::button && query.recorded && query.recorded->match.framed && !query.recorded->needs_tree;
    const auto fits = [&](const Match& match) {
        return has_role(match, role, view) || (goes_by_looks && match.framed && match.how == "shapes");
    };
    const bool any = std::ranges::any_of(finding.matches, fits);
    const bool visible = role == Role::checkbox || role == Role::radio || role == Role::text;
    turn_down(finding, query, fmt::format("it is no {}", name_of(role)),
              [&](const Match& match) { return !fits(match) && (any || had_twin || visible || match.widget); });
}

size_t words_on(const Match& button, const View& view) {
    return std::ranges::count_if(view.marks_in(button.box), wordy);
}

void find_labelled(Finding& finding, const Query& query, const View& view, const Recognizers* recognizers,
                   const MarkFilter& filter) {
    for (const Sighting& sighting : find_label(*query.label, view, recognizers, filter)) {
        if (!sighting.proven) {
            finding.doubtful.push_back(sighting.box);
            continue;
        }
        finding.matches.push_back(match_for(sighting, view, recognizers));
    }
    if (query.doubts_all && recognizers != nullptr && query.label->text && finding.matches.empty() &&
        finding.doubtful.empty())
        finding.doubtful = places_resembling(*query.label->text, *recognizers);
    // A heading with a button's text was in another font when recorded, and so needed no telling apart then.
    const auto is_same_kind = [&](const Match& match) { return match.framed == query.recorded->match.framed; };
    if (recognizers != nullptr && query.recorded && !query.recorded->match.box.empty() &&
        std::ranges::any_of(finding.matches, is_same_kind)) {
        turn_down(finding, query, "it is another kind of thing", std::not_fn(is_same_kind));
    }
    if (query.target.role) keep_role(finding, query, view);
    if (query.recorded && query.recorded->match.framed) {
        const size_t words = std::max<size_t>(1, words_on(query.recorded->match, *query.recorded->view));
        turn_down(finding, query, "it has more text on it", [&](const Match& match) {
            return match.framed && match.how != "accessibility" && words_on(match, view) > words;
        });
    }
}

/// What is in doubt goes through the same test as what is sure, and stays in doubt if it passes.
void keep_only(Finding& finding, const Query& query, const std::string& why, const auto& narrowing) {
    if (finding.matches.empty() && finding.doubtful.empty()) return;
    std::vector<Match> all = finding.matches;
    for (const Rect& box : finding.doubtful) all.push_back({.box = box, .label = box});
    Narrowed narrowed = narrowing(all);
    std::erase_if(narrowed.kept, [&](const Match& match) {
        if (std::ranges::count(finding.doubtful, match.box) == 0) return false;
        narrowed.doubtful.push_back(match.box);
        return true;
    });
    const auto is_kept = [&](const Rect& box) { return std::ranges::count(narrowed.kept, box, &Match::box) > 0; };
    std::erase_if(narrowed.doubtful, is_kept);
    turn_down(finding, query, why, [&](const Match& match) { return !is_kept(match.box); });
    finding.matches = std::move(narrowed.kept);
    finding.doubtful = std::move(narrowed.doubtful);
}

/// A text stands for the section that it is in.
Narrowed matches_within(const std::vector<Match>& matches, const Query& container, const View& view,
                        const Recognizers* recognizers) {
    Narrowed narrowed;
    if (recognizers == nullptr) return narrowed;
    const Finding found = find_described(container, view, recognizers);
    const auto lies_in = [&](const Match& match, const Rect& box) {
        return (view.is_one_line(box) && !box.contains(centre(match.box)) ? section_of(box, recognizers->tree()) : box)
            .contains(centre(match.box));
    };
    for (const Match& match : matches) {
        const auto holder = std::ranges::find_if(
            found.matches, [&](const Match& each) { return each.box != match.box && lies_in(match, each.box); });
        if (holder != found.matches.end()) {
            narrowed.kept.push_back(match);
            if (!holder->label.empty() && container.target.label)
                narrowed.kept.back().anchors.push_back({holder->label, *container.target.label});
        } else if (std::ranges::any_of(found.doubtful, [&](const Rect& box) { return lies_in(match, box); })) {
            narrowed.doubtful.push_back(match.box);
        }
    }
    return narrowed;
}

void narrow(Finding& finding, const Query& query, const View& view, const Recognizers* recognizers) {
    for (const Query& container : query.within) {
        keep_only(finding, query, "it is not within " + describe(container.target),
                  [&](const auto& all) { return matches_within(all, container, view, recognizers); });
    }
    if (query.under) {
        keep_only(finding, query, "it is not under " + describe(*query.target.under),
                  [&](const auto& all) { return matches_under(all, query, view, recognizers); });
    }
    for (size_t index = 0; index < query.near.size(); ++index) {
        keep_only(finding, query, "it does not belong with " + describe(query.target.near[index]),
                  [&](const auto& all) { return matches_near(all, index, query, view, recognizers); });
    }
    std::ranges::sort(finding.matches, {}, [](const Match& match) { return match.box.y; });
    for (auto row = finding.matches.begin(); row != finding.matches.end();) {
        const auto end = std::find_if(row, finding.matches.end(), [&](auto& t) { return !in_row(t.box, row->box); });
        std::ranges::sort(row, end, {}, [](const Match& match) { return match.box.x; });
        row = end;
    }
    finding.twins = finding.matches.size();
    if (!query.target.nth) return;
    // Counting means nothing once a twin has come or gone.
    const bool counted = !query.recorded || query.recorded->match.box.empty() || query.recorded->twins == finding.twins;
    const auto nth = static_cast<size_t>(*query.target.nth);
    if (counted && nth <= finding.twins) {
        finding.matches = {finding.matches[nth - 1]};
    } else {
        turn_down(finding, query, fmt::format("it is one of {}", finding.twins), [](const Match&) { return true; });
    }
}

/// Whether it is a lane or a pane that goes by the text at its top.
bool is_titled_area(const Query& query) {
    if (query.target.role != Role::area || query.near.size() != 1 || query.target.nth || !query.recorded) return false;
    return std::ranges::any_of(query.near[0].looks, [&](const Look& look) {
        const auto panel = look.view == query.recorded->view ? look.view->panel_around(look.box) : std::nullopt;
        return panel && same_place(panel->box, query.recorded->region);
    });
}

/// It may then have any size.
Finding find_by_title(const Query& query, const View& view, const Recognizers& recognizers) {
    Finding finding;
    for (const Sighting& title : find_label(query.near[0], view, &recognizers)) {
        const auto panel = view.panel_around(title.box);
        if (!panel || view.is_one_line(panel->box) || !in_row(first_words(view.marks_in(panel->box)), title.box))
            continue;
        if (title.proven) {
            finding.matches.push_back(
                {.box = panel->box, .how = title.how, .anchors = {{title.box, query.target.near[0]}}});
        } else {
            finding.doubtful.push_back(panel->box);
        }
    }
    return finding;
}

Finding find_blank(const Query& query, const View& view, const Recognizers* recognizers) {
    Finding finding;
    if (recognizers != nullptr && query.target.role != Role::area) {
        for (const Element& element : recognizers->tree().elements()) {
            if (!element.accessible || element.covered || element.role != query.target.role) continue;
            finding.matches.push_back({.box = element.box, .widget = element, .how = "accessibility"});
        }
        const bool is_known_to_toolkit = !finding.matches.empty();
        narrow(finding, query, view, recognizers);
        if (!finding.matches.empty() || (is_known_to_toolkit && !finding.doubtful.empty())) return finding;
    }
    finding = {.matches = unlabelled_matches(query, view)};
    narrow(finding, query, view, recognizers);
    return finding.matches.empty() && recognizers != nullptr && is_titled_area(query)
               ? find_by_title(query, view, *recognizers)
               : finding;
}

/// Texts that are cut off may have the same pixels, so these prove nothing.
Finding find_by_name(Query query, const View& view, const Recognizers& recognizers) {
    query.label->looks.clear();
    return find_described(query, view, &recognizers);
}

/// A field is named by the label beside it as much as by the text in it.
Finding find_field_by_caption(Query query, const View& view, const Recognizers* recognizers) {
    query.target.near.push_back(*std::exchange(query.target.label, std::nullopt));
    query.near.push_back(*std::exchange(query.label, std::nullopt));
    return find_blank(query, view, recognizers);
}

}  // namespace

Finding find_described(const Query& query, const View& view, const Recognizers* recognizers, const MarkFilter& filter) {
    if (!query.label) return find_blank(query, view, recognizers);
    Finding finding;
    find_labelled(finding, query, view, recognizers, filter);
    narrow(finding, query, view, recognizers);
    if (finding.matches.empty() && query.target.role == Role::text && !query.recorded) {
        return find_field_by_caption(query, view, recognizers);
    }
    return finding;
}

Finding find(const Query& query, const View& view, const Recognizers* recognizers, const MarkFilter& filter) {
    if (!query.recorded || query.recorded->match.box.empty() || filter)
        return find_described(query, view, recognizers, filter);
    const Recorded& recorded = *query.recorded;
    if (recorded.by_name) {
        if (recognizers == nullptr) return {};
        if (recognizers->tree().is_accessible()) return find_by_name(query, view, *recognizers);
    }
    if (shows_the_recording(recorded, view)) return as_recorded(recorded, "pixels");
    Finding finding;
    if (!recorded.needs_tree || recognizers != nullptr) finding = find_described(query, view, recognizers, {});
    if (finding.matches.size() == 1 || has_lost_its_outline(recorded, view)) return finding;
    // Hover or a selection may change how the marks are cut, and not what the window shows.
    if (same_content(*recorded.view, view, masks_of(recorded))) return as_recorded(recorded, "shapes");
    // A tree may be late, and segmentation may differ for a change nearby.
    const bool is_last_resort = recognizers != nullptr && finding.matches.empty() && finding.doubtful.empty();
    return is_last_resort && is_in_its_place(query, view) ? as_recorded(recorded, "shapes") : finding;
}

bool attach_recording(Query& query, Recorded recorded) {
    query.recorded = std::move(recorded);
    Recorded& own = *query.recorded;
    const Match noted = std::exchange(own.match, {});
    const size_t noted_twins = own.twins;
    const Finding finding = find_described(query, *own.view, nullptr);
    if (finding.matches.size() == 1) {
        const Match& match = finding.matches.front();
        if (own.region.contains(centre(query.label ? match.label : match.box))) {
            own.match = match;
            own.twins = finding.twins;
            return true;
        }
    }
    if (!noted.box.empty()) {
        own.match = noted;
        own.twins = noted_twins;
        own.needs_tree = true;
        own.by_name = finding.matches.size() > 1 && !query.target.role && query.label && query.label->text &&
                      wordy(noted.label) && is_cut_short(noted.label, *own.view);
        return true;
    }
    // A field without a border is known to the accessibility tree alone. Equal pixels still prove where it is.
    const auto unedited = [](const Wanted& anchor) { return !anchor.looks.empty(); };
    if (!query.label && !query.target.nth && finding.matches.empty() && std::ranges::all_of(query.near, unedited)) {
        own.match = {.box = own.region};
        return true;
    }
    query.recorded.reset();
    return false;
}

std::vector<NearMiss> nearest_misses(const Query& query, const View& view, const Recognizers& recognizers) {
    constexpr size_t most_read = 80;
    constexpr size_t most_named = 3;
    if (!query.label) return {};
    std::vector<Rect> marks = view.marks_in(view.whole());
    if (query.recorded) {
        std::ranges::sort(marks, {}, [&](const Rect& mark) { return cv::norm(gap(mark, query.recorded->region)); });
    }
    if (!query.label->text) {
        if (!query.recorded || marks.empty() || !overlaps(marks.front(), query.recorded->region)) return {};
        return {{"what is in its recorded place", marks.front(), "it has another shape"}};
    }
    marks.resize(std::min(marks.size(), most_read));
    std::string wanted;
    for (const std::string& piece : query.label->text->pieces()) wanted += piece;

    std::multimap<size_t, NearMiss> ranked;
    for (const Rect& mark : marks) {
        const std::string text = recognizers.reader.guess(view.ink(mark), wanted);
        const size_t apart = text.find(wanted) == std::string::npos ? edit_distance(text, wanted) : 1;
        if (text.empty() || 2 * apart > to_utf32(wanted).size()) continue;
        const bool same = query.label->text->matches(text);
        ranked.insert({apart, {'"' + text + '"', mark, same ? "its text could not be confirmed" : "its text differs"}});
    }
    std::vector<NearMiss> misses;
    for (const auto& entry : ranked) {
        if (misses.size() < most_named) misses.push_back(entry.second);
    }
    return misses;
}

}  // namespace stillclick
