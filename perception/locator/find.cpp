#include "perception/locator/find.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "base/text.hpp"
#include "perception/elements/tree.hpp"
#include "perception/locator/blanks.hpp"
#include "perception/locator/nearness.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

bool shows_the_recording(const Recorded& recorded, const View& view) {
    if (recorded.thing.box.empty() || recorded.view->whole() != view.whole()) return false;
    // What the description rests on is compared even where it was seen to move by itself.
    std::vector<Rect> masks = recorded.live;
    std::erase_if(masks, [&](const Rect& mask) {
        return mask.width > 3 && (overlaps(mask, recorded.thing.label) || overlaps_any(recorded.thing.anchors, mask));
    });
    return masks.empty() ? view.is_copy_of(*recorded.view)
                         : differences(recorded.view->pixels(), view.pixels(), masks).empty();
}

void turn_down(Finding& finding, const Query& query, const std::string& why, const auto& condition) {
    std::erase_if(finding.things, [&](const Thing& thing) {
        if (!condition(thing)) return false;
        const Target bare{.label = query.target.label, .role = query.target.label ? std::nullopt : query.target.role};
        finding.misses.push_back({describe(bare), thing.box, why});
        return true;
    });
}

bool has_role(const Thing& thing, Role role, const View& view) {
    if (thing.widget && thing.widget->role != Role::area) return thing.widget->role == role;
    if (role == Role::checkbox || role == Role::radio) return thing.toggle.has_value();
    if (role == Role::text) return overlaps_any(fields_in(view), thing.label);
    return role == Role::button ? thing.framed : !thing.framed && !thing.toggle;
}

void keep_role(Finding& finding, const Query& query, const View& view) {
    const Role role = *query.target.role;
    // A flat button cannot be told from plain text by its pixels, so there the role only chooses between twins. That
    // is not enough if the recording had such a twin: it would be all that is left once the target has gone.
    const bool had_twin = query.recorded && find_label(*query.label, *query.recorded->view, nullptr).size() > 1;
    const bool any = std::ranges::any_of(finding.things, [&](const Thing& t) { return has_role(t, role, view); });
    const bool visible = role == Role::checkbox || role == Role::radio || role == Role::text;
    turn_down(finding, query, fmt::format("it is no {}", name_of(role)), [&](const Thing& thing) {
        return !has_role(thing, role, view) && (any || had_twin || visible || thing.widget);
    });
}

size_t words_on(const Thing& button, const View& view) {
    return std::ranges::count_if(view.marks_in(button.box), wordy);
}

void find_labelled(Finding& finding, const Query& query, const View& view, const Senses* senses,
                   const MarkFilter& filter) {
    for (const Sighting& sighting : find_label(*query.label, view, senses, filter)) {
        if (!sighting.proven) {
            finding.doubtful.push_back(sighting.box);
            continue;
        }
        Thing thing = thing_around(view, sighting.box);
        thing.how = sighting.how;
        const Widget* widget = senses != nullptr ? control_of(senses->widgets(), sighting.box) : nullptr;
        if (widget != nullptr) thing.widget = *widget;
        finding.things.push_back(std::move(thing));
    }
    // A heading with a button's text was in another font when recorded, and so needed no telling apart then.
    const auto is_same_kind = [&](const Thing& thing) { return thing.framed == query.recorded->thing.framed; };
    if (senses != nullptr && query.recorded && std::ranges::any_of(finding.things, is_same_kind)) {
        turn_down(finding, query, "it is another kind of thing", std::not_fn(is_same_kind));
    }
    if (query.target.role) keep_role(finding, query, view);
    if (query.recorded && query.recorded->thing.framed) {
        const size_t words = std::max<size_t>(1, words_on(query.recorded->thing, *query.recorded->view));
        turn_down(finding, query, "it has more text on it",
                  [&](const Thing& thing) { return thing.framed && words_on(thing, view) > words; });
    }
}

void narrow(Finding& finding, const Query& query, const View& view, const Senses* senses) {
    for (size_t index = 0; index < query.near.size() && !finding.things.empty(); ++index) {
        auto kept = things_near(finding.things, query.near[index], query, view, senses);
        turn_down(finding, query, "it is not near " + describe(query.target.near[index]),
                  [&](const Thing& thing) { return std::ranges::find(kept, thing.box, &Thing::box) == kept.end(); });
        finding.things = std::move(kept);
        finding.doubtful.clear();
    }
    std::ranges::sort(finding.things, {}, [](const Thing& thing) { return thing.box.y; });
    for (auto row = finding.things.begin(); row != finding.things.end();) {
        const auto end = std::find_if(row, finding.things.end(), [&](auto& t) { return !in_row(t.box, row->box); });
        std::ranges::sort(row, end, {}, [](const Thing& thing) { return thing.box.x; });
        row = end;
    }
    finding.twins = finding.things.size();
    if (!query.target.nth) return;
    // Counting means nothing once a twin has come or gone.
    const bool counted = !query.recorded || query.recorded->thing.box.empty() || query.recorded->twins == finding.twins;
    const auto nth = static_cast<size_t>(*query.target.nth);
    if (counted && nth <= finding.twins) {
        finding.things = {finding.things[nth - 1]};
    } else {
        turn_down(finding, query, fmt::format("it is one of {}", finding.twins), [](const Thing&) { return true; });
    }
}

Finding find_blank(const Query& query, const View& view, const Senses* senses) {
    Finding finding;
    if (senses != nullptr && query.target.role != Role::area) {
        for (const Widget& widget : senses->widgets()) {
            if (widget.role != query.target.role) continue;
            finding.things.push_back({.box = widget.box, .widget = widget, .how = "accessibility"});
        }
        narrow(finding, query, view, senses);
        if (!finding.things.empty()) return finding;
    }
    finding = {.things = blank_things(query, view)};
    narrow(finding, query, view, senses);
    return finding;
}

/// A field is named by the label beside it as much as by the text in it.
Finding find_field_by_caption(Query query, const View& view, const Senses* senses) {
    query.target.near.push_back(*std::exchange(query.target.label, std::nullopt));
    query.near.push_back(*std::exchange(query.label, std::nullopt));
    return find_blank(query, view, senses);
}

}  // namespace

Finding find(const Query& query, const View& view, const Senses* senses, const MarkFilter& filter) {
    if (query.recorded && !filter && shows_the_recording(*query.recorded, view)) {
        Finding finding{.things = {query.recorded->thing}, .twins = query.recorded->twins, .equal_pixels = true};
        finding.things.front().how = "pixels";
        return finding;
    }
    if (!query.label) return find_blank(query, view, senses);
    Finding finding;
    find_labelled(finding, query, view, senses, filter);
    narrow(finding, query, view, senses);
    if (finding.things.empty() && query.target.role == Role::text && !query.recorded) {
        return find_field_by_caption(query, view, senses);
    }
    return finding;
}

bool attach_recording(Query& query, Recorded recorded) {
    query.recorded = std::move(recorded);
    Recorded& own = *query.recorded;
    const Finding finding = find(query, *own.view, nullptr);
    if (finding.things.size() == 1) {
        const Thing& thing = finding.things.front();
        if (own.region.contains(centre(query.label ? thing.label : thing.box))) {
            own.thing = thing;
            own.twins = finding.twins;
            return true;
        }
    }
    // A field without a border is known to the accessibility tree alone. Equal pixels still prove where it is.
    const auto unedited = [](const Wanted& anchor) { return !anchor.looks.empty(); };
    if (!query.label && !query.target.nth && finding.things.empty() && std::ranges::all_of(query.near, unedited)) {
        own.thing = {.box = own.region};
        return true;
    }
    query.recorded.reset();
    return false;
}

std::vector<NearMiss> nearest_misses(const Query& query, const View& view, const Senses& senses) {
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
        const std::string text = senses.reader.guess(view.ink(mark), wanted);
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
