#include "perception/guards/checks.hpp"

#include <fmt/format.h>

#include "perception/elements/titles.hpp"
#include "perception/locator/find.hpp"
#include "perception/locator/novelty.hpp"
#include "perception/locator/state.hpp"
#include "perception/vision/colour.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

class Evaluator {
public:
    Evaluator(const Probe& probe, const Scope& scope, Sensors& sensors, const Round& round)
        : probe_(probe), query_(probe.query), scope_(scope), sensors_(sensors), round_(round), seen_(*round.seen) {}

    CheckResult operator()(const Shows& /*check*/) const {
        CheckResult result{.seen = "no such thing"};
        for (const bool thinking : {false, true}) {
            if (thinking && round_.effort == Effort::shapes) break;
            for (const Window* window : scope_.windows) {
                if (shows_in(*window, thinking, result)) return result;
            }
        }
        if (round_.effort == Effort::last && result.misses.empty()) explain(result);
        return result;
    }

    CheckResult operator()(const Absent& /*check*/) const {
        if (scope_.windows.empty()) return {.holds = !scope_.earlier.empty(), .seen = "no window to look in"};
        // Other glyphs may say the same, so shapes alone never prove it.
        if (round_.effort == Effort::shapes) return {.seen = "nothing sure yet"};
        const bool was_seen =
            !scope_.earlier.empty() && std::ranges::any_of(scope_.earlier[0]->views, [&](auto& entry) {
                return !find(query_, *entry.second, nullptr).matches.empty();
            });
        Query query = query_;
        query.doubts_all = true;
        for (const Window* window : scope_.windows) {
            for (const Window* cover : seen_.covers(*window, bounds(window->pixels))) {
                if (window->kind == WindowKind::screen) break;
                if (!cover->ours || was_seen) return {.seen = describe(*cover) + ", which may hide it"};
            }
            const Finding finding = find(query, seen_.view(*window), pointer_to(sensors_.recognizers(round_, *window)));
            const auto fits = [&](const Match& match) {
                return !query.target.checked || is_checked(match, seen_.view(*window)) != !*query.target.checked;
            };
            if (std::ranges::any_of(finding.matches, fits)) return {.seen = "it in " + describe(*window)};
            if (!finding.doubtful.empty()) return {.seen = "text that may be it in " + describe(*window)};
        }
        return {.holds = true};
    }

    CheckResult operator()(const WindowOpen& /*check*/) const {
        CheckResult result;
        for (const Window* window : titled()) {
            const auto lacked_it = [&](const Observation* then) {
                const Window* was = then->window(window->id);
                const bool came_forward = then->scene.focus != window->id && seen_.scene.focus == window->id;
                return was == nullptr || was->title != window->title || came_forward;
            };
            result.holds = scope_.earlier.empty() || std::ranges::any_of(scope_.earlier, lacked_it);
            if (result.holds) return result;
            result.seen = "it was open before the input already";
        }
        if (result.seen.empty()) result.seen = list_windows(seen_);
        return result;
    }

    CheckResult operator()(const WindowClosed& /*check*/) const {
        const auto open = titled();
        for (const Window* window : seen_.app_windows()) {
            const bool may_be_it = window->inferred && window->kind == WindowKind::dialog && is_unread(window->title);
            if (may_be_it && !is_unread(probe_.title.source()))
                return {.seen = describe(*window) + ", which may be it"};
        }
        if (!open.empty()) return {.seen = describe(*open[0]) + " still open"};
        if (may_be_in_an_unseen_frame()) return {.seen = "its title, or text that may be that, on the screen"};
        return {.holds = true};
    }

    CheckResult operator()(const LooksLike& check) const {
        const auto window = std::ranges::find_if(scope_.windows, [](const Window* each) { return is_titled(*each); });
        if (window == scope_.windows.end()) return {.seen = "no window to compare"};
        const Image& live = (*window)->pixels;
        const Image& baseline = probe_.baseline->pixels();
        CheckResult result{.preconditions = {{(*window)->id, seen_.views.at((*window)->id)}}};
        if (live.size() == baseline.size()) {
            const auto places = differences(baseline, live, check.masks);
            result.holds = places.empty();
            if (result.holds) return result;
            result.seen =
                fmt::format("differences in {} place{}, the first at [{}, {}, {}, {}]", places.size(),
                            places.size() == 1 ? "" : "s", places[0].x, places[0].y, places[0].width, places[0].height);
        } else {
            result.seen =
                fmt::format("a window of {}x{}, not {}x{}", live.cols, live.rows, baseline.cols, baseline.rows);
        }
        if (round_.effort == Effort::last) result.difference = draw_difference(baseline, live, check.masks);
        return result;
    }

    CheckResult operator()(const auto& /*not_on_screen*/) const {
        const Fact::Finding finding = probe_.fact.find(sensors_.outside);
        return {.holds = finding.holds.value_or(false), .seen = finding.seen};
    }

private:
    /// Not every frame can be told from pixels. Unless this one has been, its title must be nowhere to be read.
    bool may_be_in_an_unseen_frame() const {
        const auto is_its_title = [&](const std::string& title) { return probe_.title.matches(title); };
        if (std::ranges::any_of(sensors_.inferred_titles, is_its_title)) return false;
        const Query title{.target = {.label = probe_.title}, .label = Wanted{probe_.title}, .doubts_all = true};
        return std::ranges::any_of(seen_.app_windows(), [&](const Window* window) {
            if (!window->inferred) return false;
            const auto recognizers = sensors_.recognizers(round_, *window);
            if (!recognizers) return true;
            const Finding finding = find(title, seen_.view(*window), &*recognizers);
            return !finding.matches.empty() || !finding.doubtful.empty();
        });
    }

    std::vector<const Window*> titled() const {
        auto windows = seen_.app_windows();
        std::erase_if(windows, [&](const Window* w) { return !is_titled(*w) || !probe_.title.matches(w->title); });
        return windows;
    }

    bool is_as_ticked(const Match& match, const View& view) const {
        return !query_.target.checked || is_checked(match, view) == query_.target.checked;
    }

    /// A tick is a state that the step's target guard has seen to be otherwise. Anything else must be new.
    MarkFilter novelty(const Window& window) const {
        if (scope_.earlier.empty() || query_.target.checked) return {};
        return [this, &window](const Rect& mark) {
            const View& view = seen_.view(window);
            return std::ranges::any_of(scope_.earlier, [&](const Observation* then) {
                // A text of several marks is like no single mark, and is not new for that.
                const auto was = then->views.find(window.id);
                const bool stood_there =
                    was != then->views.end() && equal_in(*was->second, view, footprint(mark, view));
                // To have come to a place is new enough.
                const bool is_placed = query_.under || !query_.within.empty();
                return !stood_there && (is_placed || is_new(view.ink(mark), view, *then, window.id));
            });
        };
    }

    bool is_untouched(const Window& window) const {
        return !scope_.earlier.empty() && std::ranges::all_of(scope_.earlier, [&](const Observation* then) {
            const auto was = then->views.find(window.id);
            if (was == then->views.end()) return false;
            const View& view = seen_.view(window);
            const auto is_as_before = [&](const Look& look) {
                return equal_in(*was->second, view, footprint(look.box, view));
            };
            return was->second.get() == &view || (scope_.in_place && query_.label && !query_.target.checked &&
                                                  std::ranges::all_of(query_.label->looks, is_as_before));
        });
    }

    /// A mere label that has its recorded pixels in their recorded place is found without segmenting the window.
    std::optional<Match> in_its_place(const Window& window) const {
        if (!query_.label || query_.target != Target{.label = query_.target.label}) return {};
        const MarkFilter is_novel = novelty(window);
        for (const Look& look : query_.label->looks) {
            if (stands_in(seen_.view(window), look) && !seen_.may_be_cut(window, look.box) &&
                (!is_novel || is_novel(look.box))) {
                return Match{.box = look.box, .label = look.box, .how = "shapes"};
            }
        }
        return {};
    }

    /// A page dims what its dialog lies over, and the same text there says nothing of the dialog.
    bool is_behind_a_dialog(const Match& match, const Window& window, bool thinking) const {
        if (!query_.label || query_.label->looks.empty() || match.label.empty() || !query_.label->looks.back().view)
            return false;
        const View& view = seen_.view(window);
        const auto is_as_strong = [&](const Look& look) {
            const Ink ink = view.ink(match.label);
            return contrast(ink) >= least_recorded_contrast * contrast(look.ink) ||
                   colour_distance(ink.paper, look.ink.paper) <= faintest_ink;
        };
        if (query_.target.checked || std::ranges::any_of(query_.label->looks, is_as_strong)) return false;
        if (!thinking) return true;
        const ElementTree& tree = sensors_.tree(seen_, window);
        if (!tree.has_dialog()) return same_theme(*query_.label->looks.back().view, view);
        const Element* element = tree.at(centre(match.label));
        return element == nullptr || tree.around(match.label, Container::dialog) == nullptr;
    }

    bool shows_in(const Window& window, bool thinking, CheckResult& result) const {
        if (is_untouched(window)) return false;
        if (const auto match = thinking ? std::nullopt : in_its_place(window)) {
            result = {.holds = true, .preconditions = preconditions_of(*match, query_, seen_, window)};
            return true;
        }
        const View& view = seen_.view(window);
        const auto recognizers = thinking ? sensors_.recognizers(round_, window) : std::nullopt;
        const Finding finding = find(query_, view, pointer_to(recognizers), novelty(window));
        for (const Match& match : finding.matches) {
            const bool is_picture = query_.label && !query_.label->text && !query_.label->looks.empty();
            if (!is_as_ticked(match, view)) {
                result.seen = is_checked(match, view).value_or(false) ? "it ticked" : "it not ticked";
            } else if (is_picture && !same_signal(query_.label->looks.back().ink, view.ink(match.label))) {
                result.seen = "it in another colour";
            } else if (is_behind_a_dialog(match, window, thinking)) {
                result.seen = "it dimmed, as behind a dialog";
            } else if (!match.framed && seen_.may_be_cut(window, match.label)) {
                result.seen = "it at the edge of another window, which may hide more of it";
            } else {
                result = {.holds = true, .preconditions = preconditions_of(match, query_, seen_, window)};
                return true;
            }
            result.misses.push_back({describe(query_.target), match.box + window.box.tl(), "it does not count"});
        }
        return false;
    }

    void explain(CheckResult& result) const {
        std::vector<std::string> appeared;
        for (const Window* window : scope_.windows) {
            const View& view = seen_.view(*window);
            const auto recognizers = sensors_.recognizers(round_, *window);
            if (!scope_.earlier.empty() && !find(query_, view, &*recognizers).matches.empty()) {
                result.seen = "it was there before the input already, which proves nothing (`expect` checks a state)";
                return;
            }
            const auto misses = on_screen(nearest_misses(query_, view, *recognizers), *window);
            result.misses.insert(result.misses.end(), misses.begin(), misses.end());
            if (scope_.earlier.empty()) continue;
            for (const Rect& mark : new_marks(view, *scope_.earlier[0], window->id)) {
                if (appeared.size() < 4 && wordy(mark))
                    appeared.push_back('"' + sensors_.text_reader().guess(view.ink(mark)) + '"');
            }
        }
        if (!appeared.empty()) {
            result.seen = fmt::format("the new text {}", fmt::join(appeared, ", "));
        } else if (!scope_.earlier.empty()) {
            result.seen = "no new text";
        } else if (!result.misses.empty()) {
            result.seen = result.misses.front().what;
        }
    }

    const Probe& probe_;
    const Query& query_;
    const Scope& scope_;
    Sensors& sensors_;
    const Round& round_;
    const Observation& seen_;
};

}  // namespace

CheckResult evaluate(const Probe& probe, const Scope& scope, Sensors& sensors, const Round& round) {
    return std::visit(Evaluator(probe, scope, sensors, round), *probe.check);
}

std::vector<NearMiss> on_screen(std::vector<NearMiss> misses, const Window& window) {
    for (NearMiss& miss : misses) miss.box += window.box.tl();
    return misses;
}

std::vector<Precondition> preconditions_of(const Match& match, const Query& query, const Observation& seen,
                                           const Window& window) {
    const SharedView& view = seen.views.at(window.id);
    std::vector<Precondition> preconditions;
    if (!match.label.empty()) preconditions.push_back({window.id, view, match.label, query.target.label, match.how});
    for (const Anchor& anchor : match.anchors)
        preconditions.push_back({window.id, view, anchor.box, anchor.label, match.how});
    if (match.toggle) preconditions.push_back({window.id, view, match.toggle->box});
    return preconditions;
}

std::string list_windows(const Observation& seen) {
    std::vector<std::string> names;
    for (const Window* window : seen.app_windows()) {
        if (is_titled(*window)) names.push_back(describe(*window));
    }
    return names.empty() ? "no window" : fmt::format("{}", fmt::join(names, " and "));
}

}  // namespace stillclick
