#include "perception/redaction/echoes.hpp"

#include <algorithm>
#include <iterator>
#include <opencv2/imgproc.hpp>
#include <utility>
#include "perception/elements/match.hpp"

namespace stillclick {
namespace {

/// An echo has come by the pictures of the next step, if it ever does.
constexpr int looks_for_echo = 2;

/// The field around the box or, where there is none, as in a terminal, the rest of its line.
Rect field_or_line(const View& view, const Rect& box) {
    if (const auto panel = view.panel_around(box)) return panel->box | box;
    return grown({box.x, box.y, view.whole().width - box.x, box.height}, 2, box.height / 3) & view.whole();
}

bool has_panel_at(const View& view, const Rect& field) {
    return std::ranges::any_of(view.layout().panels, [&](const Panel& panel) {
        return overlaps(panel.box, field) && panel.box.height < 2 * field.height;
    });
}

bool shows_only_a_mask(const View& view, const std::vector<Rect>& marks) {
    const auto is_mask = [&](const Rect& mark) { return is_masked(view.ink(mark)); };
    // An icon may stand beside the mask, such as the eye that reveals it.
    return std::ranges::any_of(marks, is_mask) &&
           std::ranges::all_of(marks, [&](const Rect& mark) { return !wordy(mark) || is_mask(mark); });
}

std::vector<Rect> marks_touching(const View& view, const Rect& box) {
    std::vector<Rect> marks;
    for (const Mark& mark : view.layout().marks) {
        if (overlaps(mark.box, box)) marks.push_back(mark.box);
    }
    return marks;
}

/// Whether the glyphs seem to stand somewhere in the mark. A likeness is enough, since a blank too many does no harm.
bool seems_to_hold(const View& view, const Rect& mark, const Ink& glyphs) {
    constexpr int margin = 2;
    constexpr double least_likeness = 0.8;
    if (mark.width + margin < glyphs.coverage.cols || mark.height + margin < glyphs.coverage.rows) return false;
    cv::Mat padded;
    cv::Mat likeness;
    cv::copyMakeBorder(view.ink(mark).coverage, padded, margin, margin, margin, margin, cv::BORDER_CONSTANT);
    cv::matchTemplate(padded, glyphs.coverage, likeness, cv::TM_CCOEFF_NORMED);
    return cv::countNonZero(likeness >= least_likeness) > 0;
}

/// A blank of the mark's own size would tell the length of the text, so none is added within a field.
void add_mark(std::vector<Rect>& places, const Rect& mark) {
    const auto holds_it = [&](const Rect& place) { return encloses(place, mark); };
    if (std::ranges::none_of(places, holds_it)) places.push_back(grown(mark, 2, 2));
}

}  // namespace

std::vector<Rect> changed_marks(const View& before, const View& after, const Rect& box) {
    std::vector<Rect> marks = marks_touching(after, box);
    std::erase_if(marks, [&](const Rect& mark) { return !before.marks_like(after.ink(mark)).empty(); });
    return marks;
}

void Echoes::watch(WindowId window, const SharedView& before, const std::optional<Rect>& field) {
    Echo& echo = echoes_.emplace_back(Echo{window, before});
    echo.field_is_known = field.has_value();
    if (field) {
        echo.fields.push_back(*field);
        return;
    }
    for (const Rect& caret : before->layout().carets) echo.fields.push_back(field_or_line(*before, caret));
}

void Echoes::learn(const View& before, const View& after, const Rect& box) {
    for (const Rect& mark : changed_marks(before, after, box)) {
        if (!is_masked(after.ink(mark))) echoes_.push_back({.inks = {after.ink(mark)}});
    }
}

/// The text may have gone elsewhere than was thought, as it does after a tab.
void Echoes::follow(Echo& echo, const SharedView& view) {
    if (std::exchange(echo.last_looked_at, view) != view) ++echo.looks;
    if (echo.looks > looks_for_echo) return;
    const std::vector<Rect> fields = fields_in(*view);
    const bool is_first_sight = echo.inks.empty() && !echo.was_masked;
    for (const Mark& mark : view->layout().marks) {
        if (!is_first_sight || equal_in(*echo.before, *view, mark.box)) continue;
        const bool is_known = overlaps_any(echo.fields, mark.box);
        const bool may_be_echo = !echo.field_is_known || overlaps_any(fields, mark.box);
        if (!is_known && (!may_be_echo || overlaps_any(echo.before->marks_like(view->ink(mark.box)), mark.box)))
            continue;
        if (!is_known) echo.fields.push_back(field_or_line(*view, mark.box));
        if (wordy(mark.box) && !is_masked(view->ink(mark.box))) echo.inks.push_back(view->ink(mark.box));
    }
}

std::vector<Rect> Echoes::showing(Echo& echo, const View& view) {
    std::vector<Rect> places;
    for (const Rect& field : echo.fields) {
        const std::vector<Rect> marks = marks_touching(view, field);
        if (shows_only_a_mask(view, marks)) {
            echo.was_masked = true;
            continue;
        }
        // A masked field can be made to show its text, but only for as long as it is there.
        if (echo.was_masked && echo.inks.empty() && !has_panel_at(view, field)) continue;
        places.push_back(field);
        for (const Rect& mark : marks) add_mark(places, mark);
    }
    return places;
}

/// Only the marks that have changed since the window was last searched are looked at.
std::vector<Rect> Echoes::repeating(Echo& echo, WindowId window, const SharedView& view) {
    if (echo.inks.empty()) return {};
    Search& last = echo.searches[window];
    Search search{view};
    for (const Mark& mark : view->layout().marks) {
        const auto is_in_it = [&](const Ink& ink) {
            // A glyph or two are in many a word.
            return wordy(bounds(ink.coverage)) ? seems_to_hold(*view, mark.box, ink)
                                               : same_ink(ink, view->ink(mark.box));
        };
        const bool is_known = last.view && equal_in(*last.view, *view, mark.box);
        if (is_known ? overlaps_any(last.found, mark.box) : std::ranges::any_of(echo.inks, is_in_it))
            search.found.push_back(mark.box);
    }
    last = search;
    return search.found;
}

std::vector<Rect> Echoes::places(WindowId window, const SharedView& view) {
    std::vector<Rect> found;
    for (Echo& echo : echoes_) {
        if (echo.before && echo.window == window && view->pixels().data != echo.before->pixels().data) {
            follow(echo, view);
            std::ranges::copy(showing(echo, *view), std::back_inserter(found));
        }
        for (const Rect& mark : repeating(echo, window, view)) add_mark(found, mark);
    }
    return found;
}

}  // namespace stillclick
