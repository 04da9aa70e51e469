#include "perception/locator/nearness.hpp"

namespace stillclick {
namespace {

/// Where a thing stands, seen from its anchor.
enum class Side { right, below, left, above, around };

Side side_of(const Rect& anchor, const Rect& thing) {
    if (encloses(thing, anchor)) return Side::around;
    if (in_row(anchor, thing)) return centre(thing).x > centre(anchor).x ? Side::right : Side::left;
    return centre(thing).y > centre(anchor).y ? Side::below : Side::above;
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
bool stands_as_recorded(const Look& look, const Rect& region, const View& view, const Rect& anchor, const Rect& thing) {
    const Side side = side_of(look.box, region);
    if (side_of(anchor, thing) != side) return false;
    const double scale = 1.0 * anchor.width / look.box.width;
    if (is_level(side)) {
        return words_between(view, anchor, thing) <= words_between(*look.view, look.box, region) ||
               distance(anchor, thing) <= 1.3 * scale * distance(look.box, region);
    }
    const double offset = scale * (region.x - look.box.x);
    return gap(anchor, thing).y <= 1.4 * scale * gap(look.box, region).y + anchor.height &&
           std::abs(thing.x - anchor.x - offset) <= std::max(std::abs(offset) / 2, 3.0 * anchor.height);
}

bool stands_by(Side side, const View& view, const Rect& anchor, const Thing& thing) {
    if (side_of(anchor, thing.box) != side) return false;
    const bool adjacent = words_between(view, anchor, thing.box) == 0;
    // A field belongs to the label next to it, but a row's button may stand after any number of cells.
    if (is_level(side)) return adjacent || !thing.label.empty() || thing.toggle;
    return adjacent && gap(anchor, thing.box).x == 0 && gap(anchor, thing.box).y <= 3 * anchor.height;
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
std::vector<const Thing*> standing_by(const std::vector<Thing>& things, const Rect& anchor, const Look* look,
                                      const Query& query, const View& view) {
    std::vector<const Thing*> found;
    const auto collect = [&](const auto& stands) {
        for (const Thing& thing : things) {
            if (thing.label != anchor && stands(thing)) found.push_back(&thing);
        }
    };
    if (look != nullptr) {
        collect([&](const Thing& t) { return stands_as_recorded(*look, query.recorded->region, view, anchor, t.box); });
    } else {
        for (const Side side : {Side::right, Side::below, Side::left, Side::around}) {
            if (found.empty()) collect([&](const Thing& thing) { return stands_by(side, view, anchor, thing); });
        }
    }
    std::ranges::stable_sort(found, {}, [&](const Thing* thing) { return distance(anchor, thing->box); });
    return found;
}

}  // namespace

std::vector<Thing> things_near(const std::vector<Thing>& things, const Wanted& anchor, const Query& query,
                               const View& view, const Senses* senses) {
    const Look* look = look_in_recording(anchor, query);
    const auto has_things = [&](const Rect& mark) { return !standing_by(things, mark, look, query, view).empty(); };
    std::vector<Sighting> sightings = find_label(anchor, view, senses, has_things);
    if (std::ranges::none_of(sightings, &Sighting::proven)) return {};

    std::vector<Thing> chosen;
    for (const Sighting& sighting : sightings) {
        auto found = standing_by(things, sighting.box, look, query, view);
        if (!query.target.nth && found.size() > 1) found.resize(1);
        for (const Thing* thing : found) {
            if (std::ranges::find(chosen, thing->box, &Thing::box) != chosen.end()) continue;
            chosen.push_back(*thing);
            chosen.back().anchors.push_back(sighting.box);
            if (sighting.how != "shapes") chosen.back().how = sighting.how;
        }
    }
    return chosen;
}

}  // namespace stillclick
