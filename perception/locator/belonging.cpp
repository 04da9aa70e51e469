#include "perception/locator/belonging.hpp"

#include <algorithm>
#include "perception/locator/lineup.hpp"

namespace stillclick {
namespace {

using Candidates = std::vector<const Match*>;

Candidates lying_in(const Rect& box, Candidates candidates) {
    std::erase_if(candidates, [&](const Match* each) { return !box.contains(centre(each->box)); });
    return candidates;
}

/// Whether the two have their texts in the same place, as cards from one template do.
bool are_siblings(const Rect& card, const Rect& other, const Captions& captions) {
    const Rect& own = captions.own().ink;
    return std::ranges::any_of(captions.texts(), [&](const Captions::Text& text) {
        const bool starts_alike = std::abs((text.ink.x - other.x) - (own.x - card.x)) <= own.height / 2;
        const bool is_centred_alike =
            std::abs((centre(text.ink).x - centre(other).x) - (centre(own).x - centre(card).x)) <= own.height / 2;
        return other.contains(centre(text.ink)) &&
               (captions.is_alike(text) || ((starts_alike || is_centred_alike) && captions.is_peer(text)));
    });
}

/// The caption's own card has no candidate. Those on other cards are not its own, however near they stand.
void drop_other_cards(Candidates& candidates, const Rect& card, const ElementTree& tree, const Captions& captions) {
    std::erase_if(candidates, [&](const Match* each) {
        const auto around = tree.containers_around(each->box);
        return std::ranges::any_of(around, [&](const Element* other) {
            return !other->box.contains(centre(captions.own().ink)) && are_siblings(card, other->box, captions);
        });
    });
}

bool is_repeated(const Element& card, const ElementTree& tree) {
    const auto about = [](int a, int b) { return 4 * std::abs(a - b) <= std::max(a, b); };
    return std::ranges::any_of(tree.elements(), [&](const Element& other) {
        return other.is_container() && !other.covered && !overlaps(grown(other.box, -2, -2), card.box) &&
               about(other.box.width, card.box.width) && about(other.box.height, card.box.height);
    });
}

/// Whether all in the container is about the caption, wherever in it that stands.
bool is_one_record(const Element& container, const ElementTree& tree, const Captions& captions) {
    const auto is_outside = [&](const Element& each) {
        return !each.is_container() && !overlaps(each.box, container.box);
    };
    if (container.container == Container::list || std::ranges::none_of(tree.elements(), is_outside)) return false;
    const Rect& own = captions.own().ink;
    const auto& texts = captions.texts();
    if (std::ranges::any_of(texts, [&](const Captions::Text& text) { return captions.is_alike(text); })) return false;
    const auto is_peer = [&](const Captions::Text& text) { return captions.is_peer(text); };
    const auto is_earlier_peer = [&](const Captions::Text& text) {
        return (in_row(text.ink, own) ? text.ink.x < own.x : text.ink.y < own.y) && is_peer(text);
    };
    return std::ranges::none_of(texts, is_peer) ||
           (std::ranges::none_of(texts, is_earlier_peer) &&
            (container.container == Container::row || is_repeated(container, tree)));
}

bool has_text_over(const Match& control, const Captions& captions) {
    return std::ranges::any_of(captions.texts(), [&](const Captions::Text& text) {
        const Point apart = gap(text.ink, control.box);
        return text.ink.y < control.box.y && apart.x == 0 && apart.y <= text.ink.height;
    });
}

}  // namespace

Belonging belonging_with(const Rect& caption, const Candidates& candidates, const Recognizers& recognizers) {
    const ElementTree& tree = recognizers.tree();
    const std::optional<Toggle> its_box = match_around(tree.view(), caption).toggle;
    Candidates carriers = candidates;
    std::erase_if(carriers, [&](const Match* each) {
        return !each->box.contains(centre(caption)) && !(its_box && each->box.contains(centre(its_box->box)));
    });
    if (!carriers.empty())
        return {{std::ranges::min(carriers, {}, [](const Match* each) { return each->box.area(); })}};

    const Element* shared = nullptr;
    const Element* own_card = nullptr;
    for (const Element* container : tree.containers_around(caption)) {
        if (!lying_in(container->box, candidates).empty()) {
            shared = container;
            break;
        }
        own_card = container;
    }
    const Rect area = shared != nullptr ? shared->box : tree.view().whole();
    Candidates in_reach = lying_in(area, candidates);
    std::vector<Rect> taken;
    for (const Match* each : in_reach) taken.push_back(each->box);
    const Captions captions(recognizers, caption, area, taken);
    const bool in_table =
        shared != nullptr && shared->accessible &&
        (shared->container == Container::row || (shared->container == Container::list && own_card == nullptr &&
                                                 std::ranges::any_of(tree.within(area), &Element::header)));
    if (own_card != nullptr && !in_table) drop_other_cards(in_reach, own_card->box, tree, captions);

    Belonging beside = paired_along(Axis::row, captions, in_reach, in_table);
    if (!beside.sure.empty() && !has_text_over(*beside.sure[0], captions)) return beside;
    Belonging below = paired_along(Axis::column, captions, in_reach, in_table);
    if (!beside.sure.empty()) {
        const bool is_nearer =
            !below.sure.empty() && gap(caption, below.sure[0]->box).y < gap(caption, beside.sure[0]->box).x;
        return is_nearer ? below : beside;
    }
    if (!beside.unclear.empty()) return beside;
    if (!below.sure.empty()) return below;
    const bool has_own_card = shared != nullptr && in_reach.size() == 1 && taken.size() == 1;
    // A field goes by the caption next to it, and another control there is that caption's own.
    if (has_own_card && (!is_field(*in_reach[0]) || captions.controls().empty()) &&
        is_one_record(*shared, tree, captions))
        return {in_reach};
    return below;
}

}  // namespace stillclick
