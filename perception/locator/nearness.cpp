#include "perception/locator/nearness.hpp"

#include <algorithm>
#include "perception/locator/belonging.hpp"
#include "perception/locator/headings.hpp"
#include "perception/locator/resemblance.hpp"

namespace stillclick {
namespace {

/// Where a thing stands, seen from its anchor.
enum class Side { right, below, left, above, around };

Side side_of(const Rect& anchor, const Rect& match) {
    if (encloses(match, anchor)) return Side::around;
    if (in_row(anchor, match)) return centre(match).x > centre(anchor).x ? Side::right : Side::left;
    return centre(match).y > centre(anchor).y ? Side::below : Side::above;
}

bool is_level(Side side) { return side == Side::right || side == Side::left; }

double distance(const Rect& a, const Rect& b) { return cv::norm(gap(a, b)); }

size_t words_between(const View& view, const Rect& a, const Rect& b) {
    const Rect span = a | b;
    return std::ranges::count_if(view.layout().marks, [&](const Mark& mark) {
        return span.contains(centre(mark.box)) && wordy(mark.box) && !overlaps(mark.box, a) && !overlaps(mark.box, b);
    });
}

/// The bounds keep a row or card that has lost its own button from being given its neighbour's.
bool stands_as_recorded(const Look& look, const Rect& region, const View& view, const Rect& anchor, const Rect& match) {
    const Side side = side_of(look.box, region);
    if (side_of(anchor, match) != side) return false;
    const double scale = 1.0 * anchor.width / look.box.width;
    if (is_level(side)) {
        return words_between(view, anchor, match) <= words_between(*look.view, look.box, region) ||
               distance(anchor, match) <= 1.3 * scale * distance(look.box, region);
    }
    const double offset = scale * (region.x - look.box.x);
    return gap(anchor, match).y <= 1.4 * scale * gap(look.box, region).y + anchor.height &&
           std::abs(match.x - anchor.x - offset) <= std::max(std::abs(offset) / 2, 3.0 * anchor.height);
}

/// Whether the outline of a card or a group runs between the two.
bool are_parted(const View& view, const Rect& anchor, const Rect& match) {
    return std::ranges::any_of(view.layout().panels, [&](const Panel& panel) {
        return encloses(panel.box, anchor) && panel.box.height > 4 * anchor.height && !overlaps(panel.box, match);
    });
}

const Look* look_in_recording(const Wanted& anchor, const Query& query) {
    if (!query.recorded) return nullptr;
    const Look* nearest = nullptr;
    const auto rank = [&](const Look& look) {
        return std::pair(!in_row(look.box, query.recorded->region), distance(look.box, query.recorded->region));
    };
    for (const Look& look : anchor.looks) {
        if (look.view == query.recorded->view && (nearest == nullptr || rank(look) < rank(*nearest))) nearest = &look;
    }
    return nearest;
}

using Candidates = std::vector<const Match*>;

/// Nearest first.
Candidates standing_as_recorded(Candidates candidates, const Rect& anchor, const Look& look, const Query& query,
                                const View& view) {
    const Rect& region = query.recorded->region;
    const bool were_parted = are_parted(*look.view, look.box, region);
    std::erase_if(candidates, [&](const Match* each) {
        return !stands_as_recorded(look, region, view, anchor, each->box) ||
               (!were_parted && are_parted(view, anchor, each->box));
    });
    std::ranges::stable_sort(candidates, {}, [&](const Match* each) { return distance(anchor, each->box); });
    return candidates;
}

Candidates other_than(const Rect& anchor, const std::vector<Match>& matches, const Query& query) {
    Candidates candidates;
    for (const Match& match : matches) {
        if (match.label != anchor || (!query.label && !query.recorded)) candidates.push_back(&match);
    }
    return candidates;
}

/// Whether the mark is placed so that it could be the caption of one of them. Only such marks are read.
bool could_be_caption(const Rect& mark, const std::vector<Match>& matches) {
    constexpr int lines_of_a_card = 24;
    return std::ranges::any_of(matches, [&](const Match& match) {
        return gap(mark, match.box).y == 0 || distance(mark, match.box) <= lines_of_a_card * mark.height;
    });
}

std::vector<Sighting> find_anchor(const Wanted& anchor, const Query& query, const View& view,
                                  const Recognizers* recognizers, const MarkFilter& filter) {
    std::vector<Sighting> found = find_label(anchor, view, recognizers, filter);
    if (!found.empty() || !query.doubts_all || recognizers == nullptr || !anchor.text) return found;
    for (const Rect& place : places_resembling(*anchor.text, *recognizers)) found.push_back({place, "OCR", false});
    return found;
}

void keep(Narrowed& narrowed, const Match& match, const Sighting& sighting, const Label& label) {
    if (!sighting.proven) return narrowed.doubtful.push_back(match.box);
    if (std::ranges::find(narrowed.kept, match.box, &Match::box) != narrowed.kept.end()) return;
    Match& kept = narrowed.kept.emplace_back(match);
    kept.anchors.push_back({sighting.box, label});
    if (sighting.how != "shapes") kept.how = sighting.how;
}

}  // namespace

Narrowed matches_near(const std::vector<Match>& matches, size_t index, const Query& query, const View& view,
                      const Recognizers* recognizers) {
    const Wanted& anchor = query.near[index];
    // A field goes by its own name, which it need not show.
    Narrowed narrowed{matches};
    std::erase_if(narrowed.kept, [&](const Match& match) {
        return !anchor.text || !match.widget || !match.label.empty() || !anchor.text->matches(match.widget->name);
    });
    if (!narrowed.kept.empty()) return narrowed;

    const auto add_each = [&](const MarkFilter& filter, const auto& owned_by) {
        for (const Sighting& sighting : find_anchor(anchor, query, view, recognizers, filter)) {
            Belonging found = owned_by(sighting.box);
            if (!query.target.nth && found.sure.size() > 1) found.sure.resize(1);
            for (const Match* match : found.sure) keep(narrowed, *match, sighting, query.target.near[index]);
            for (const Match* match : found.unclear) narrowed.doubtful.push_back(match->box);
        }
    };
    if (const Look* look = look_in_recording(anchor, query)) {
        const auto as_recorded = [&](const Rect& mark) {
            return Belonging{standing_as_recorded(other_than(mark, matches, query), mark, *look, query, view)};
        };
        add_each([&](const Rect& mark) { return !as_recorded(mark).sure.empty(); }, as_recorded);
        if (!narrowed.kept.empty() || !query.recorded->belongs) return narrowed;
    }
    if (recognizers == nullptr) return narrowed;
    add_each([&](const Rect& mark) { return could_be_caption(mark, matches); },
             [&](const Rect& mark) { return belonging_with(mark, other_than(mark, matches, query), *recognizers); });
    return narrowed;
}

Narrowed matches_under(const std::vector<Match>& matches, const Query& query, const View& view,
                       const Recognizers* recognizers) {
    Narrowed narrowed;
    const Look* look = look_in_recording(*query.under, query);
    const auto is_over_any = [&](const Rect& mark) {
        return std::ranges::any_of(matches, [&](const Match& match) { return mark.y < match.box.y; });
    };
    if (recognizers == nullptr && look == nullptr) return narrowed;
    for (const Sighting& sighting : find_anchor(*query.under, query, view, recognizers, is_over_any)) {
        for (const Match& match : matches) {
            // By shapes alone, only a thing that stands just as far along from its heading as it did is sure.
            const auto is_as_recorded = [&] {
                const Rect& was =
                    query.recorded->match.label.empty() ? query.recorded->region : query.recorded->match.label;
                const Rect& is = match.label.empty() ? match.box : match.label;
                return match.box.y > sighting.box.y && std::abs((is.x - sighting.box.x) - (was.x - look->box.x)) <= 2;
            };
            const Rect& place = match.label.empty() ? match.box : match.label;
            if (recognizers != nullptr ? is_under(place, sighting.box, recognizers->tree()) : is_as_recorded())
                keep(narrowed, match, sighting, *query.target.under);
        }
    }
    return narrowed;
}

}  // namespace stillclick
