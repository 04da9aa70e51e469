#include "app/mcp/lookout.hpp"

#include "base/secrets.hpp"
#include "perception/elements/parts.hpp"
#include "perception/guards/checks.hpp"
#include "perception/locator/present_time.hpp"
#include "perception/redaction/script_redactor.hpp"

namespace stillclick {
namespace {

/// A timer that counts seconds has changed again by then.
constexpr Duration longest_tick = 1250ms;
/// LiveAreas knows such a timer by then.
constexpr Duration time_to_learn = 6s;
constexpr Duration tooltip_time = 500ms;

bool has_tooltip(const Observation& seen) {
    return std::ranges::any_of(seen.scene.windows,
                               [](const Window& w) { return w.ours && w.kind == WindowKind::tooltip; });
}

}  // namespace

Lookout::Lookout(Desktop desktop, std::function<bool()> abandoned, const Variables& secrets, uint64_t& numbers)
    : watch_(desktop, std::move(abandoned)),
      redactor_(
          watch_.stage().reader, [&secrets] { return values_of(secrets); }, Redactor::Reading::thorough),
      numbers_(numbers) {}

void Lookout::note_input() {
    watch_.note_input();
    input_was_sent_ = pointer_is_ours_ = true;
}

void Lookout::hide_field(const ListedElement& field) { hidden_fields_.push_back(field); }

Duration Lookout::time_to_next_tick() {
    const auto has_figures = [](const ListedElement& element) { return without_figures(element.text) != element.text; };
    return std::ranges::any_of(revision_.elements, has_figures) ? revision_.clear->at + longest_tick - stage().now()
                                                                : 0s;
}

bool Lookout::is_clock(const Pattern& text) const {
    return std::ranges::any_of(clocks_, [&](const auto& clock) {
        // A bare number looks like any other.
        return clock.first != "#" && (text.matches(clock.second) || without_figures(text.source()) == clock.first);
    });
}

Episode Lookout::episode(Timeline timeline) const {
    return {.effects_until = Instant::max(),
            .timeline = std::move(timeline),
            .trees = trees_,
            .live = watch_.live_areas(),
            .wall_time = revision_.wall_time};
}

bool Lookout::differs_from(const Revision& earlier) {
    return ChangeFinder{stage().reader, watch_.live_areas(), earlier.wall_time}
        .between(*earlier.clear, *revision_.clear)
        .has_value();
}

std::optional<RealChange> Lookout::change_up_to(const Observation& approved) {
    return ChangeFinder{stage().reader, watch_.live_areas(), revision_.wall_time, true}.between(*revision_.clear,
                                                                                                approved);
}

/// A timer cannot be told from another figure by its first tick, so one that has just changed is watched for more.
std::optional<RealChange> Lookout::lasting_change(SharedObservation& seen) {
    const Instant limit = stage().now() + time_to_learn;
    while (true) {
        auto change =
            ChangeFinder{stage().reader, watch_.live_areas(), revision_.wall_time}.between(*revision_.clear, *seen);
        if (!change || !change->may_be_tick) return change;
        const Instant due = std::min(limit, stage().observer.last_change(change->window, change->box) + longest_tick);
        if (seen->at >= due) return change;
        stage().desktop.screen.wait_for_change(std::min(due, stage().now() + longest_tick / 4));
        seen = at_rest();
    }
}

bool Lookout::refresh() {
    SharedObservation seen = at_rest();
    if (input_was_sent_ || revision_.number == 0) {
        cause_ = "an action has been taken";
    } else if (seen->revision == checked_->revision && seen->views == checked_->views) {
        return false;
    } else if (const auto change = lasting_change(seen)) {
        cause_ = change->what;
    } else {
        read_clocks(*seen);
        checked_ = seen;
        return false;
    }
    renew(without_tooltip(seen));
    return true;
}

/// It would hide elements, and stay in the step's screenshot.
SharedObservation Lookout::without_tooltip(SharedObservation seen) {
    const auto windows = seen->app_windows();
    if (!pointer_is_ours_ || !has_tooltip(*seen) || windows.empty() || !is_titled(*windows.front())) return seen;
    stage().desktop.input.move(corner_of(*windows.front()));
    const Instant limit = stage().now() + tooltip_time;
    while (has_tooltip(*stage().observer.look()) && stage().desktop.screen.wait_for_change(limit)) {
    }
    return at_rest();
}

void Lookout::follow_hidden_fields(const Observation& seen) {
    std::erase_if(hidden_fields_, [&](const ListedElement& field) {
        if (!seen.views.contains(field.window) || !revision_.clear->views.contains(field.window)) return true;
        const View& before = *revision_.clear->views.at(field.window);
        const View& view = *seen.views.at(field.window);
        const auto is_it = [&](const Rect& box) {
            return box.contains(centre(field.box)) && box.height < 2 * field.box.height;
        };
        const bool has_caption = field.label.empty() || shows_mark(seen, field.window, before, field.label);
        if (!has_caption || view.marks_in(field.box).empty() || std::ranges::none_of(fields_in(view), is_it))
            return true;
        redactor_.learn_echo(before, view, field.box);
        return false;
    });
}

void Lookout::renew(const SharedObservation& seen) {
    follow_hidden_fields(*seen);
    const auto widgets = [&](const Window& window) {
        return window.kind == WindowKind::tooltip ? std::vector<Widget>{} : stage().tree(*seen, window).widgets();
    };
    has_trees_ =
        std::ranges::none_of(seen->app_windows(), [&](const Window* window) { return widgets(*window).empty(); });
    read_ahead(*seen);
    const std::vector<ListedElement> earlier = std::move(revision_.elements);
    revision_ = {++numbers_, seen, redactor_.applied(seen, widgets), std::time(nullptr)};
    checked_ = seen;
    input_was_sent_ = false;
    for (const Window* window : seen->app_windows()) add_elements(*window);
    for (const ListedElement& element : revision_.elements) {
        const std::string form = without_figures(element.text);
        const auto has_that_form = [&](const ListedElement& other) { return without_figures(other.text) == form; };
        if (tells_the_time(element) && std::ranges::any_of(earlier, has_that_form)) clocks_[form] = element.text;
    }
}

void Lookout::add_elements(const Window& window) {
    const View& clear = revision_.clear->view(window);
    const SharedView& redacted = revision_.redacted->views.at(window.id);
    const SharedTree tree = stage().shared_tree(*revision_.clear, window);
    trees_.add(window.id, redacted, tree->widgets());
    const auto hidden = [&](const std::string& text, const Rect& box) {
        if (equal_in(clear, *redacted, box) || text.empty()) return redactor_.text(text);
        const std::string scrubbed = redactor_.reading(text);
        return scrubbed != text ? scrubbed : std::string(secret_mask);
    };
    const auto read = [&](const Rect& mark) {
        Reader& reader = stage().reader;
        return hidden(reader.likeliest(text_ink(mark, clear, reader)), mark);
    };
    for (ListedElement& element : elements_in(*revision_.clear, window, *tree, read)) {
        element.text = redactor_.text(element.text);
        if (element.value && element.value->find(secret_mask) == std::string::npos)
            element.value = hidden(*element.value, element.box);
        if (element.value) element.value = redactor_.text(*element.value);
        revision_.elements.push_back(std::move(element));
    }
}

/// A clock outdates nothing, but an agent may still want to know what it says.
void Lookout::read_clocks(const Observation& seen) {
    AreasByWindow live = watch_.live_areas();
    for (ListedElement& element : revision_.elements) {
        const View& view = *seen.views.at(element.window);
        if (element.role != Role::label || equal_in(*checked_->views.at(element.window), view, element.label)) continue;
        if (!overlaps_any(live[element.window], element.label) && !tells_the_time(element)) continue;
        const auto marks = view.marks_in(grown(element.box, element.label.height, 2));
        if (marks.size() != 1 || element.text.find(secret_mask) != std::string::npos) continue;
        element.text = redactor_.reading(stage().reader.likeliest(view.ink(marks[0])));
        clocks_[without_figures(element.text)] = element.text;
    }
}

bool Lookout::tells_the_time(const ListedElement& element) const {
    return !present_times(element.text, revision_.wall_time).empty() ||
           !present_times(element.text, std::time(nullptr)).empty();
}

/// Where a tree names things, and no secret has to be found, little is read.
void Lookout::read_ahead(const Observation& seen) {
    if (has_trees_ && !redactor_.is_needed()) return;
    std::vector<Ink> inks;
    for (const auto& [window, view] : seen.views) {
        for (const Mark& mark : view->layout().marks) inks.push_back(view->ink(mark.box));
    }
    stage().reader.read_ahead(inks);
}

void Lookout::glance() {
    if (!watch_.glance() || glanced_ == stage().observer.latest()) return;
    glanced_ = stage().observer.latest();
    read_ahead(*glanced_);
}

SharedObservation Lookout::at_rest() {
    return watch_.at_rest([this](const Observation& seen) { read_ahead(seen); });
}

}  // namespace stillclick
