#include "perception/redaction/redactor.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include "base/errors.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "perception/elements/match.hpp"

namespace stillclick {
namespace {

constexpr Duration time_to_read_evidence = 3s;
constexpr size_t most_remembered = 8;

bool is_claimed(const View& view, const Rect& mark, const std::vector<Widget>& widgets,
                const std::vector<std::string>& secrets) {
    const auto has_one = [&](const std::string& text) { return without_secrets(text, secrets) != text; };
    return std::ranges::any_of(widgets, [&](const Widget& widget) {
        // The other lines of an editor are spared, unless their own reading is against them.
        return overlaps(widget.box, mark) &&
               (has_one(widget.name) || (view.is_one_line(widget.box) && has_one(widget.value)));
    });
}

/// Whether the view has the field of the earlier one, and most of what was around it.
bool is_same_form(const View& earlier, const View& view, const Rect& field) {
    const auto& marks = earlier.layout().marks;
    const auto is_outside = [&](const Mark& mark) { return !overlaps(mark.box, field); };
    const auto stays = [&](const Mark& mark) {
        return is_outside(mark) && overlaps_any(view.marks_like(earlier.ink(mark.box)), mark.box);
    };
    return 2 * std::ranges::count_if(marks, stays) >= std::ranges::count_if(marks, is_outside);
}

}  // namespace

std::vector<std::string> distinctive(std::vector<std::string> secrets) {
    std::erase_if(secrets, [](const std::string& secret) { return to_utf32(normalised(secret)).size() < 4; });
    return secrets;
}

Image painted_over(const View& view, const std::vector<Rect>& boxes) {
    const Image pixels = view.pixels().clone();
    for (const Rect& place : boxes) {
        const Rect box = place & view.whole();
        if (box.empty()) continue;
        const Colour paper = view.main_colour(box);
        pixels(box).setTo(cv::Scalar(paper[0], paper[1], paper[2], 255));
    }
    return pixels;
}

Screenshot without_text(Screenshot screenshot) {
    for (Screenshot::Pane& pane : screenshot.panes) {
        const View view(pane.pixels);
        std::vector<Rect> boxes;
        for (const Mark& mark : view.layout().marks) boxes.push_back(grown(mark.box, 2, 2));
        pane.pixels = painted_over(view, boxes);
    }
    return screenshot;
}

void redact(StepResult& step, const std::vector<std::string>& secrets) {
    if (secrets.empty()) return;
    const auto redact_both = [&](auto& finding) {
        finding.expected = without_secrets(finding.expected, secrets);
        finding.seen = without_misread_secrets(finding.seen, secrets);
    };
    for (LogLine& line : step.log) line.text = without_misread_secrets(line.text, secrets);
    for (GuardResult& guard : step.guards) redact_both(guard);
    if (!step.failure) return;
    redact_both(*step.failure);
    for (NearMiss& miss : step.failure->misses) {
        miss.what = without_misread_secrets(miss.what, secrets);
        miss.why = without_misread_secrets(miss.why, secrets);
    }
}

Redactor::Redactor(Reader& reader, Secrets secrets, Reading reading)
    : reader_(reader), secrets_(std::move(secrets)), reading_(reading) {}

void Redactor::watch(WindowId window, const SharedView& before, const std::optional<Rect>& field) {
    echoes_.watch(window, before, field);
}

void Redactor::learn_echo(const View& before, const View& after, const Rect& box) {
    echoes_.learn(before, after, box);
    done_.clear();
}

void Redactor::watch_mask(WindowId window, const SharedView& view, const Rect& mark) {
    const auto field = view->panel_around(mark);
    if (field && view->is_one_line(field->box)) masked_.push_back({window, view, field->box});
    done_.clear();
}

std::string Redactor::text(std::string_view given) const { return without_secrets(given, secrets_()); }

std::string Redactor::reading(std::string_view read) const { return without_misread_secrets(read, secrets_()); }

bool Redactor::reads_as_secret(const Ink& ink, const std::vector<std::string>& values) {
    const auto is_near = [&](const std::string& secret) {
        const auto has_it = [&](const std::string& read) { return without_misread_secrets(read, {secret}) != read; };
        return has_it(reader_.guess(ink, secret)) || (reading_ == Reading::thorough && has_it(reader_.likeliest(ink)));
    };
    if (std::ranges::none_of(values, is_near)) return false;
    if (const std::string guess = reader_.guess(ink); without_secrets(guess, values) != guess) return true;
    // The label "Password" is no misreading of `password1`, but `PASSWORD1` gives it away.
    const auto sure = reader_.read(ink);
    const auto is_in_other_case = [&](const std::string& secret) {
        return lowered(*sure).find(lowered(secret)) != std::string::npos &&
               sure->find(secret.substr(1)) == std::string::npos;
    };
    return !sure || without_secrets(*sure, values) != *sure || std::ranges::any_of(values, is_in_other_case);
}

bool Redactor::is_revealed(WindowId window, const View& view, const Rect& mark,
                           const std::vector<std::string>& values) {
    const auto holds_it = [&](const MaskedField& field) {
        if (field.window != window || !field.box.contains(centre(mark))) return false;
        const auto panel = view.panel_around(mark);
        return panel && same_place(panel->box, field.box) && is_same_form(*field.view, view, field.box);
    };
    if (std::ranges::none_of(masked_, holds_it)) return false;
    // A field that has been emptied may show a hint.
    const auto sure = reader_.read(view.ink(mark));
    return !sure ||
           std::ranges::any_of(values, [&](const std::string& each) { return each.find(*sure) != std::string::npos; });
}

bool Redactor::tells(WindowId window, const View& view, const Rect& mark, const std::vector<std::string>& values) {
    const std::vector<std::string> readable = distinctive(values);
    const auto judge = [&] {
        return is_revealed(window, view, mark, values) || reads_as_secret(view.ink(mark), readable);
    };
    if (!haste_) return judge();
    try {
        if (std::chrono::steady_clock::now() < *haste_) return judge();
    } catch (const Stopped&) {
        haste_ = Instant::min();
    } catch (const OutOfTime&) {
        haste_ = Instant::min();
    }
    gave_up_ = true;
    return true;
}

std::vector<Rect> Redactor::places(WindowId window, const SharedView& view, const std::vector<Widget>& widgets) {
    const std::vector<std::string> values = secrets_();
    std::vector<Rect> found = echoes_.places(window, view);
    if (distinctive(values).empty() && masked_.empty() && widgets.empty()) return found;
    for (const Mark& mark : view->layout().marks) {
        const auto holds_it = [&](const Rect& place) { return encloses(place, mark.box); };
        if (std::ranges::any_of(found, holds_it) || is_masked(view->ink(mark.box))) continue;
        if (is_claimed(*view, mark.box, widgets, values) || (wordy(mark.box) && tells(window, *view, mark.box, values)))
            found.push_back(grown(mark.box, 2, 2));
    }
    return found;
}

SharedView Redactor::applied(WindowId window, const SharedView& view, const std::vector<Widget>& widgets) {
    const std::vector<std::string> values = secrets_();
    if ((values.empty() && echoes_.is_empty()) || view->pixels().empty()) return view;
    if (std::exchange(done_with_, values) != values) done_.clear();
    const auto known = std::ranges::find_if(done_, [&](const auto& entry) {
        return entry.first.data == view->pixels().data && entry.first.size() == view->pixels().size();
    });
    if (known != done_.end() && widgets.empty()) return known->second ? known->second : view;

    gave_up_ = false;
    const std::vector<Rect> found = places(window, view, widgets);
    const SharedView painted = found.empty() ? nullptr : std::make_shared<const View>(painted_over(*view, found));
    if (!gave_up_) done_.emplace_front(view->pixels(), painted);
    if (done_.size() > most_remembered) done_.pop_back();
    return painted ? painted : view;
}

SharedObservation Redactor::applied(const SharedObservation& seen, const WidgetsOf& widgets) {
    if (!is_needed() && echoes_.is_empty()) return seen;
    const auto redacted = std::make_shared<Observation>(*seen);
    for (Window& window : redacted->scene.windows) {
        window.frame = applied(Screenshot{window.frame}).panes;
        if (!seen->views.contains(window.id)) continue;
        SharedView& view = redacted->views[window.id];
        view = applied(window.id, view, widgets ? widgets(window) : std::vector<Widget>{});
        window.pixels = view->pixels();
    }
    return redacted;
}

Screenshot Redactor::applied(Screenshot screenshot) {
    for (auto& pane : screenshot.panes) pane.pixels = applied(0, std::make_shared<const View>(pane.pixels))->pixels();
    return screenshot;
}

SharedObservation Redactor::applied_in_haste(const SharedObservation& seen) {
    haste_ = std::chrono::steady_clock::now() + time_to_read_evidence;
    const auto end_haste = [](Redactor* redactor) { redactor->haste_.reset(); };
    const std::unique_ptr<Redactor, decltype(end_haste)> in_haste(this, end_haste);
    return applied(seen);
}

}  // namespace stillclick
