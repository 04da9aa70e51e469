#include "perception/locator/lineup.hpp"

#include <algorithm>

namespace stillclick {
namespace {

/// Lines of text that stand further apart than this many of their heights are not of one card.
constexpr int widest_line_gap = 3;
constexpr size_t most_lines_compared = 8;

enum class Claim { no, unclear, yes };

using Text = Captions::Text;

bool is_tighter(int gap, int other) { return 5 * (gap + 2) <= 3 * other; }
bool is_no_wider(int gap, int other) { return gap <= other + 2; }

/// A direction is 1 to the right or down, and -1 the other way.
class Lineup {
public:
    Lineup(Axis axis, const Captions& captions, std::vector<const Match*> candidates, bool in_table)
        : is_row_(axis == Axis::row),
          captions_(captions),
          own_(captions.own()),
          candidates_(std::move(candidates)),
          in_table_(in_table) {
        std::ranges::stable_sort(candidates_, {},
                                 [&](const Match* each) { return cv::norm(gap(each->box, own_.ink)); });
    }

    Belonging pair() const {
        const std::vector<const Match*> after = candidates_from(own_.ink, 1);
        const std::vector<const Match*> before = candidates_from(own_.ink, -1);
        if (after.empty() && before.empty()) return {};
        const int order = order_of_lines();
        const Claim forward = after.empty() || order < 0 ? Claim::no : claim(*after[0], 1, order, !before.empty());
        const Claim backward = before.empty() || order > 0 ? Claim::no : claim(*before[0], -1, order, !after.empty());
        if (forward == Claim::yes && backward == Claim::yes) {
            const int to_next = space(own_.box, after[0]->box);
            const int to_last = space(own_.box, before[0]->box);
            if (is_tighter(to_last, to_next)) return {before};
            if (is_tighter(to_next, to_last) || (is_field(*after[0]) && (is_row_ || is_no_wider(to_next, to_last)) &&
                                                 !may_have_captions_last(*after[0])))
                return {after};
            return {.unclear = {after[0], before[0]}};
        }
        if (forward == Claim::yes || backward == Claim::yes) return {forward == Claim::yes ? after : before};
        Belonging doubt;
        if (forward == Claim::unclear) doubt.unclear.push_back(after[0]);
        if (backward == Claim::unclear) doubt.unclear.push_back(before[0]);
        return doubt;
    }

private:
    int along(const Rect& box) const { return is_row_ ? centre(box).x : centre(box).y; }
    int space(const Rect& a, const Rect& b) const { return is_row_ ? gap(a, b).x : gap(a, b).y; }
    bool in_line(const Rect& a, const Rect& b) const {
        if (!is_row_) return std::min(a.br().x, b.br().x) > std::max(a.x, b.x);
        return 3 * (std::min(a.br().y, b.br().y) - std::max(a.y, b.y)) > std::min(a.height, b.height);
    }
    bool follows(const Rect& box, const Rect& from, int direction) const {
        const bool is_beside = is_row_ ? in_line(box, from) : in_line(box, from) && !in_row(box, from);
        return is_beside && (along(box) - along(from)) * direction > 0;
    }

    /// Nearest first.
    std::vector<const Match*> candidates_from(const Rect& from, int direction) const {
        std::vector<const Match*> found = candidates_;
        // A short caption need not reach over the button under it, but its widget does.
        const Rect& reach = from == own_.ink && !is_row_ ? own_.box : from;
        std::erase_if(found, [&](const Match* each) { return !follows(each->box, reach, direction); });
        std::ranges::stable_sort(found, {}, [&](const Match* each) { return space(from, each->box); });
        return found;
    }

    /// The texts from a control up to the next one in its line, nearest first.
    std::vector<const Text*> run_from(const Match& control, int direction) const {
        const std::vector<const Match*> next = candidates_from(control.box, direction);
        std::vector<const Text*> run;
        const auto add = [&](const Text& text) {
            const bool is_before_next = next.empty() || (along(next[0]->box) - along(text.ink)) * direction > 0;
            if (follows(is_row_ ? text.ink : text.box, control.box, direction) && is_before_next) run.push_back(&text);
        };
        add(own_);
        std::ranges::for_each(captions_.texts(), add);
        std::ranges::stable_sort(run, {}, [&](const Text* text) { return space(control.box, text->ink); });
        return run;
    }

    /// Where texts are numbered as the caption is, only those are captions, and a heading or a status is not.
    bool is_caption(const Text& text) const {
        if (&text == &own_ || captions_.is_alike(text)) return true;
        if (!numbered_)
            numbered_ =
                std::ranges::any_of(captions_.texts(), [&](const Text& each) { return captions_.is_alike(each); });
        return !*numbered_ && captions_.is_peer(text);
    }

    const Text* first_caption(const std::vector<const Text*>& run) const {
        const auto found = std::ranges::find_if(run, [&](const Text* text) { return is_caption(*text); });
        return found == run.end() ? nullptr : *found;
    }

    /// The direction from a caption to its control, or 0 if the ends of the lines do not show it.
    int order_of_lines() const {
        const auto some_line_ends_in_a_control = [&](int direction) {
            size_t compared = 0;
            for (const Match* control : candidates_) {
                if (!candidates_from(control->box, direction).empty()) continue;
                if (++compared > most_lines_compared) break;
                if (first_caption(run_from(*control, direction)) == nullptr &&
                    first_caption(run_from(*control, -direction)) != nullptr)
                    return true;
            }
            return false;
        };
        return static_cast<int>(some_line_ends_in_a_control(1)) - static_cast<int>(some_line_ends_in_a_control(-1));
    }

    Claim claim(const Match& control, int direction, int order, bool has_other_side) const {
        const Claim reach = reaches(control, direction);
        return reach == Claim::no || order != 0 ? reach : std::min(reach, outbids(control, direction, has_other_side));
    }

    /// Whether nothing on the way from the caption to the control begins another record.
    Claim reaches(const Match& control, int direction) const {
        if (!is_row_ && has_caption_in_its_row(control)) return Claim::no;
        const Rect way = own_.ink | control.box;
        const auto is_on_the_way = [&](const Rect& box) {
            return in_line(box, is_row_ ? own_.ink : way) && (along(box) - along(own_.ink)) * direction > 0 &&
                   (along(control.box) - along(box)) * direction > 0 &&
                   (is_row_ || (!in_row(box, own_.ink) && !in_row(box, control.box)));
        };
        std::vector<const Text*> between;
        for (const Text& text : captions_.texts()) {
            if (is_on_the_way(text.ink)) between.push_back(&text);
        }
        if (is_row_ && in_table_) return Claim::yes;
        if (is_field(control) && (!between.empty() || std::ranges::any_of(captions_.controls(), is_on_the_way)))
            return Claim::no;
        if (std::ranges::any_of(between, [&](const Text* text) { return captions_.is_alike(*text); })) return Claim::no;
        if (!is_row_ && candidates_.size() == 1 && has_wide_gap(between, control)) return Claim::no;
        if (std::ranges::none_of(between, [&](const Text* text) { return captions_.is_peer(*text); }))
            return Claim::yes;

        // Those may be more cells or lines of the caption's own record, or the captions of others.
        const std::optional<size_t> usual = shortest_record(control, direction);
        if (usual) return between.size() < *usual ? Claim::yes : Claim::no;
        if (!is_row_) return Claim::unclear;
        if (has_empty_place(between, direction)) return Claim::no;
        const auto has_fewer_cells = [&](const Match* other) {
            const size_t cells = run_from(*other, -direction).size();
            return other != &control && cells > 0 && cells <= between.size();
        };
        return std::ranges::any_of(candidates_, has_fewer_cells) ? Claim::unclear : Claim::yes;
    }

    bool has_caption_in_its_row(const Match& control) const {
        return std::ranges::any_of(captions_.texts(), [&](const Text& text) {
            if (!in_row(text.ink, control.box) || (is_field(control) && text.ink.x > control.box.x)) return false;
            const bool is_close = gap(text.ink, control.box).x <= widest_line_gap * text.ink.height;
            return (is_close || gap(text.ink, own_.ink).x == 0) && captions_.is_peer(text);
        });
    }

    bool has_wide_gap(const std::vector<const Text*>& between, const Match& control) const {
        Rect reached = own_.box;
        const int widest = widest_line_gap * std::min(own_.ink.height, 2 * control.box.height);
        for (const Text* text : between) {
            if (space(reached, text->box) <= widest) reached |= text->box;
        }
        return space(reached, control.box) > widest;
    }

    /// The fewest texts that stand between two controls of any line, this control's own aside.
    std::optional<size_t> shortest_record(const Match& control, int direction) const {
        std::optional<size_t> shortest;
        for (const Match* other : candidates_) {
            if (other == &control || candidates_from(other->box, -direction).empty()) continue;
            const size_t texts = run_from(*other, -direction).size();
            if (texts > 0) shortest = std::min(shortest.value_or(texts), texts);
        }
        return shortest;
    }

    /// Whether another row has a control where this one has a gap before its next text.
    bool has_empty_place(const std::vector<const Text*>& between, int direction) const {
        return std::ranges::any_of(candidates_, [&](const Match* other) {
            const auto is_clear_of = [&](const Text* text) { return space(text->ink, other->box) > 0; };
            return is_clear_of(&own_) && std::ranges::all_of(between, is_clear_of) &&
                   (along(other->box) - along(own_.ink)) * direction > 0 &&
                   (along(between.back()->ink) - along(other->box)) * direction > 0;
        });
    }

    /// Whether the line may begin with a heading and a control, or with the place of one that has gone.
    bool may_have_captions_last(const Match& control) const {
        if (is_row_) return false;
        const std::vector<const Match*> earlier = candidates_from(control.box, -1);
        const Match& first = earlier.empty() ? control : *earlier.back();
        const std::vector<const Text*> before = run_from(first, -1);
        const std::vector<const Text*> after = run_from(first, 1);
        if (before.empty() || after.empty()) return false;
        return captions_.is_bolder(*before[0], *after[0]) ||
               (before.size() > 1 && captions_.is_bolder(*before[1], *before[0]) &&
                space(before[1]->box, before[0]->box) >= first.box.height + 2 * space(before[0]->box, first.box) - 2 &&
                !is_field(first));
    }

    /// Whether the caption has a better claim to the control than the one on its far side.
    Claim outbids(const Match& control, int direction, bool has_other_side) const {
        const Text* rival = first_caption(run_from(control, direction));
        if (rival == nullptr) return Claim::yes;
        const bool is_alike = captions_.is_alike(*rival);
        const auto is_in_its_column = [&](const Match* other) {
            return other != &control && gap(other->box, control.box).x == 0;
        };
        const auto is_in_another_column = [&](const Match* other) { return gap(other->box, control.box).x > 0; };
        if (is_row_ && !is_alike) {
            // What follows a field is its unit, and what precedes it is its caption.
            if (is_field(control) && !in_table_ && direction < 0) return Claim::no;
            if (is_field(control) && captions_.may_be_unit(*rival)) return Claim::yes;
            if (in_table_ || (std::ranges::any_of(candidates_, is_in_its_column) &&
                              std::ranges::none_of(candidates_, is_in_another_column)))
                return Claim::yes;
        }
        const int own_gap = space(own_.box, control.box);
        const int rival_gap = space(rival->box, control.box);
        // Text is set at the start of its cell, so a short caption stands nearer to the control before it.
        const bool gaps_are_true = !is_row_ || (own_.element != nullptr && own_.element->accessible);
        if (is_tighter(own_gap, rival_gap)) return direction > 0 || gaps_are_true ? Claim::yes : Claim::unclear;
        if (is_tighter(rival_gap, own_gap)) return direction < 0 || gaps_are_true ? Claim::no : Claim::unclear;
        const bool is_usual = direction > 0 && !is_alike && is_no_wider(own_gap, rival_gap) &&
                              (is_field(control) || (!has_other_side && candidates_.size() == 1)) &&
                              !may_have_captions_last(control);
        return is_usual ? Claim::yes : Claim::unclear;
    }

    bool is_row_;
    const Captions& captions_;
    const Text& own_;
    std::vector<const Match*> candidates_;
    bool in_table_;
    mutable std::optional<bool> numbered_;
};

}  // namespace

Belonging paired_along(Axis axis, const Captions& captions, const std::vector<const Match*>& candidates,
                       bool in_table) {
    return Lineup(axis, captions, candidates, in_table).pair();
}

}  // namespace stillclick
