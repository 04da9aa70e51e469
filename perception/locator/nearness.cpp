#include "perception/locator/nearness.hpp"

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

bool stands_by(Side side, const View& view, const Rect& anchor, const Match& match) {
    if (side_of(anchor, match.box) != side) return false;
    const bool adjacent = words_between(view, anchor, match.box) == 0;
    // A field belongs to the label next to it, but a row's button may stand after any number of cells.
    if (is_level(side)) return adjacent || !match.label.empty() || match.toggle;
    return adjacent && gap(anchor, match.box).x == 0 && gap(anchor, match.box).y <= 3 * anchor.height;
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

/// The things that stand by one sighting of the anchor, nearest first.
std::vector<const Match*> standing_by(const std::vector<Match>& matches, const Rect& anchor, const Look* look,
                                      const Query& query, const View& view) {
    std::vector<const Match*> found;
    const auto collect = [&](const auto& stands) {
        for (const Match& match : matches) {
            if (match.label != anchor && stands(match)) found.push_back(&match);
        }
    };
    if (look != nullptr) {
        collect([&](const Match& t) { return stands_as_recorded(*look, query.recorded->region, view, anchor, t.box); });
    } else {
        for (const Side side : {Side::right, Side::below, Side::left, Side::around}) {
            if (found.empty()) collect([&](const Match& match) { return stands_by(side, view, anchor, match); });
        }
    }
    std::ranges::stable_sort(found, {}, [&](const Match* match) { return distance(anchor, match->box); });
    return found;
}

}  // namespace

std::vector<Match> matches_near(const std::vector<Match>& matches, const Wanted& anchor, const Query& query,
                                const View& view, const Recognizers* recognizers) {
    const Look* look = look_in_recording(anchor, query);
    // A field goes by its own name, which it need not show.
    std::vector<Match> named = matches;
    std::erase_if(named, [&](const Match& match) {
        return !anchor.text || !match.widget || !match.label.empty() || !anchor.text->matches(match.widget->name);
    });
    if (!named.empty()) {
        for (Match& match : named) match.anchors.emplace_back();
        return named;
    }
    const auto has_things = [&](const Rect& mark) { return !standing_by(matches, mark, look, query, view).empty(); };
    std::vector<Sighting> sightings = find_label(anchor, view, recognizers, has_things);
    if (std::ranges::none_of(sightings, &Sighting::proven)) return {};

    std::vector<Match> chosen;
    for (const Sighting& sighting : sightings) {
        auto found = standing_by(matches, sighting.box, look, query, view);
        if (!query.target.nth && found.size() > 1) found.resize(1);
        for (const Match* match : found) {
            if (std::ranges::find(chosen, match->box, &Match::box) != chosen.end()) continue;
            chosen.push_back(*match);
            chosen.back().anchors.push_back(sighting.box);
            if (sighting.how != "shapes") chosen.back().how = sighting.how;
        }
    }
    return chosen;
}

}  // namespace stillclick
